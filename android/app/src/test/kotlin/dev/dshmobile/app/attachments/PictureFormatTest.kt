package dev.dshmobile.app.attachments

import dev.dshmobile.app.attachments.metadata.bytesOf
import org.junit.Assert.assertEquals
import org.junit.Assert.assertFalse
import org.junit.Assert.assertTrue
import org.junit.Test

class PictureFormatTest {
    @Test
    fun aNameLosesOnlyTheExtensionOfAnotherFormat() {
        val names = listOf("a.JPEG", "a.png", "a.HIF", "a", "scan.12", ".heic", "")
        assertEquals(
            listOf("a.JPEG", "a.jpg", "a.jpg", "a.jpg", "scan.12.jpg", "picture.jpg", "picture.jpg"),
            names.map(PictureFormat.JPEG::rename),
        )
    }

    @Test
    fun heifIsToldFromVideoByItsBrands() {
        assertTrue(beginsAsPicture(bytesOf("\u0000\u0000\u0000\u0014ftypSHIF\u0000\u0000\u0000\u0000mif1")))
        assertFalse(beginsAsPicture(bytesOf("\u0000\u0000\u0000\u0010ftypmp42\u0000\u0000\u0000\u0000heic")))
        assertFalse(beginsAsPicture(bytesOf("")))
    }

    @Test
    fun aWbmpMustHaveItsExactLength() {
        val header = PictureHeader("image/vnd.wap.wbmp", PictureSize(16, 10))
        assertFalse(isMistakenForPicture(header, 24))
        assertTrue(isMistakenForPicture(header, 20_000))
    }
}
