package dev.dshmobile.app.attachments.metadata

import java.nio.ByteBuffer
import java.util.zip.CRC32

private const val FIRST_CHUNK_AT = 8
private const val EXIF = "eXIf"
private val KEPT = setOf("IHDR", "PLTE", "IDAT", "IEND", "acTL", "fcTL", "fdAT", "tRNS", "bKGD", "pHYs", "tIME") +
    setOf("gAMA", "cHRM", "sRGB", "iCCP", "cICP", "mDCV", "cLLI", "sBIT", "hIST", "sPLT")
private val TEXTS = setOf("tEXt", "zTXt", "iTXt")

/** Under other keywords, programs store XMP and copies of EXIF. */
private val KEPT_KEYWORDS = listOf("Title", "Author", "Description", "Copyright", "Creation Time") +
    listOf("Software", "Disclaimer", "Warning", "Source", "Comment")

internal fun stripPng(file: ByteBuffer): Stripped {
    val parts = mutableListOf(file.part(0, FIRST_CHUNK_AT))
    var at = FIRST_CHUNK_AT
    do {
        val kind = String(file.part(at + 4, at + 8).bytes(), Charsets.ISO_8859_1)
        val content = file.part(at + 8, at + 8 + file.getInt(at))
        val end = at + content.limit() + 12
        if (kind == EXIF) {
            parts += chunk(EXIF, stripExif(content))
        } else if (kind in KEPT || (kind in TEXTS && KEPT_KEYWORDS.any { content.hasAt(0, it + "\u0000") })) {
            parts += file.part(at, end)
        }
        at = end
    } while (kind != "IEND")
    return Stripped(parts)
}

private fun chunk(kind: String, content: ByteBuffer): List<ByteBuffer> {
    val checksum = CRC32().apply { update(kind.toByteArray() + content.bytes()) }
    return listOf(bigEndian(content.limit()), bytesOf(kind), content, bigEndian(checksum.value.toInt()))
}
