package dev.dshmobile.app.attachments

import dev.dshmobile.app.forSeeds
import org.junit.Assert.assertEquals
import org.junit.Assert.assertFalse
import org.junit.Assert.assertTrue
import org.junit.Test

class PictureSizeTest {
    @Test
    fun onlyWhatIsPastALimitIsScaled() {
        for (size in listOf(PictureSize(8192, 100), PictureSize(8000, 8000), PictureSize(1, 1))) {
            assertEquals(size, size.within(PictureLimit.ACCEPTED))
        }
        assertFalse(PictureSize(8001, 8000).fits(PictureLimit.ACCEPTED))
        assertEquals(PictureSize(737, 8192), PictureSize(1080, 12_000).within(PictureLimit.CONVERTED))
    }

    @Test
    fun anyPictureIsDecodedWithinMemoryAndThenAccepted() = forSeeds(2000) { random ->
        val size = PictureSize(1 + random.nextBits(random.nextInt(18)), 1 + random.nextBits(random.nextInt(18)))
        val sample = size.sampleSize(PictureLimit.DECODED)
        val decoded = PictureSize((size.width + sample - 1) / sample, (size.height + sample - 1) / sample)

        assertTrue(decoded.fits(PictureLimit.DECODED))
        assertEquals(size.fits(PictureLimit.DECODED), sample == 1)
        assertTrue(decoded.within(PictureLimit.CONVERTED).fits(PictureLimit.ACCEPTED))
    }
}
