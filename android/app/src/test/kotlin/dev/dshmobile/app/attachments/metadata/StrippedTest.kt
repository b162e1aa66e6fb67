package dev.dshmobile.app.attachments.metadata

import dev.dshmobile.app.attachments.PictureFormat
import dev.dshmobile.app.forSeeds
import org.junit.Assert.assertEquals
import org.junit.Assert.assertFalse
import org.junit.Assert.assertNull
import org.junit.Assert.assertTrue
import org.junit.Test
import java.io.ByteArrayOutputStream
import java.util.zip.CRC32

private const val PLACE = "Lighthouse Road 7"
private const val MAKE = 0x010f
private const val GPS = 0x8825
private const val MAKER_NOTE = 0x927c

/** Files are written as text, a character for each byte. */
class StrippedTest {
    @Test
    fun aCleanFileIsUnchanged() {
        for (file in files(exif(MAKE)) + files(exif(MAKE, little = true))) assertEquals(file, stripped(file))
    }

    @Test
    fun exifWithAPlaceForALocationKeepsOnlyItsOrientation() {
        val located =
            listOf(exif(GPS), exif(GPS, little = true), exif(MAKE, inCamera = MAKER_NOTE), exif(MAKE).take(30))
        val turned = "MM\u0000*" + number(8, 4) + number(1, 2) + entry(0x0112, number(6, 2)) + number(0, 4)
        for (exif in located) assertEquals(files(turned), files(exif).map(::stripped))
    }

    @Test
    fun otherMetadataAndTrailersGo() {
        val dirty = listOf(
            jpeg(segment(0xe1, "http://ns.adobe.com/xap/1.0/\u0000$PLACE") + segment(0xed, PLACE)),
            png(pngChunk("zTXt", "Raw profile type exif\u0000$PLACE") + pngChunk("caBX", PLACE)),
            webp(webpChunk("XMP ", PLACE), flags = 0x0c),
            gif("!\u00ff\u000bXMP DataXMP${PLACE.length.toChar()}$PLACE\u0000"),
        )
        assertEquals(listOf(jpeg(""), png(""), webp(""), gif("")), dirty.map { stripped(it + PLACE) })
    }

    @Test
    fun aFileThatIsCutAnywhereIsNotPassedOn() {
        for (file in files(exif(GPS))) {
            for (length in 12 until file.length) assertNull(stripped(file.take(length)))
        }
    }

    @Test
    fun cmykIsLeftToTheDecoder() {
        assertTrue(withoutLocation(PictureFormat.JPEG, bytesOf(jpeg("")))!!.isCommon)
        assertFalse(withoutLocation(PictureFormat.JPEG, bytesOf(jpeg("", colours = 4)))!!.isCommon)
    }

    @Test
    fun damageNeverThrowsAndWhatComesOutIsClean() = forSeeds(3000) { random ->
        val file = files(exif(GPS)).random(random).toCharArray()
        repeat(random.nextInt(1, 4)) { file[random.nextInt(12, file.size)] = random.nextInt(256).toChar() }
        stripped(String(file))?.let { assertEquals(it, stripped(it)) }
    }

    private fun stripped(file: String): String? = withoutLocation(PictureFormat.of(bytesOf(file))!!, bytesOf(file))
        ?.let { ByteArrayOutputStream().also(it::writeTo).toString("ISO-8859-1") }

    private fun files(exif: String) = listOf(
        jpeg(segment(0xe1, EXIF_PREFIX + exif)),
        png(pngChunk("eXIf", exif)),
        webp(webpChunk("EXIF", exif)),
        gif(""),
    )

    private fun exif(tag: Int, little: Boolean = false, inCamera: Int = 0x9003): String {
        val main = entry(0x0112, number(6, 2, little), little) + entry(tag, "", little) +
            entry(0x8769, number(50, 4, little), little)
        return (if (little) "II*\u0000" else "MM\u0000*") + number(8, 4, little) +
            number(3, 2, little) + main + number(0, 4) +
            number(1, 2, little) + entry(inCamera, "", little) + number(0, 4) + PLACE
    }

    private fun entry(tag: Int, value: String, little: Boolean = false) =
        number(tag, 2, little) + number(3, 2, little) + number(1, 4, little) + value.padEnd(4, '\u0000')

    private fun jpeg(extra: String, colours: Int = 3) = "\u00ff\u00d8" + segment(0xe0, "JFIF\u0000") + extra +
        segment(0xc0, "\u0008size${colours.toChar()}") + segment(0xda, "scan") +
        "a\u00ff\u0000b\u00ff\u00d0c\u00ff\u00d9"

    private fun segment(kind: Int, content: String) = "\u00ff${kind.toChar()}${number(content.length + 2, 2)}$content"

    private fun png(extra: String) = "\u0089PNG\r\n\u001a\n" + pngChunk("IHDR", "size") +
        pngChunk("tEXt", "Software\u0000Paint") + pngChunk("IDAT", "pixels") + extra + pngChunk("IEND", "")

    private fun pngChunk(kind: String, content: String) = number(content.length, 4) + kind + content +
        number(CRC32().apply { update(bytesOf(kind + content).bytes()) }.value.toInt(), 4)

    private fun webp(extra: String, flags: Int = 0x08) =
        webpChunk("RIFF", "WEBP" + webpChunk("VP8X", "${flags.toChar()}000widhei") + webpChunk("VP8L", "odd") + extra)

    private fun webpChunk(kind: String, content: String) =
        kind + number(content.length, 4, little = true) + content + "\u0000".repeat(content.length % 2)

    private fun gif(extra: String) = "GIF89asize\u0080\u0000\u0000rgbRGB!\u00ff\u000bNETSCAPE2.0\u0003abc\u0000" +
        extra + ",wherenow\u0000\u0002\u0003pix\u0000;"

    private fun number(value: Int, bytes: Int, little: Boolean = false) =
        String(CharArray(bytes) { (value shr 8 * it and 0xff).toChar() }).let { if (little) it else it.reversed() }
}
