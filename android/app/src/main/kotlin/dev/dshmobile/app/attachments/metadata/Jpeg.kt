package dev.dshmobile.app.attachments.metadata

import java.nio.ByteBuffer

private const val MARKER = 0xff
private const val END = 0xd9
private const val SCAN = 0xda
private const val EXIF = 0xe1
private val RESTARTS = 0xd0..0xd7
private val APPLICATIONS = 0xe0..0xef
private val COMMON_FRAMES = 0xc0..0xc2
private val KEPT_APPLICATIONS = mapOf(0xe0 to "JFIF\u0000", 0xe2 to "ICC_PROFILE\u0000", 0xee to "Adobe")

internal fun stripJpeg(file: ByteBuffer): Stripped {
    val parts = mutableListOf(file.part(0, 2))
    var isCommon = false
    var at = file.nextMarker(2)
    while (file.byteAt(at + 1) != END) {
        val kind = file.byteAt(at + 1)
        var end = at + 2 + file.shortAt(at + 2)
        val content = file.part(at + 4, end)
        if (kind == SCAN) end = file.nextMarker(end)
        // Eight bits of grey or of three colours. Readers disagree on the colours of CMYK.
        if (kind in COMMON_FRAMES) isCommon = content.byteAt(0) == 8 && content.byteAt(5) in listOf(1, 3)
        if (kind == EXIF && content.hasAt(0, EXIF_PREFIX)) {
            val exif = stripExif(content)
            parts += listOf(file.part(at, at + 2), bigEndian(exif.limit() + 2).part(2), exif)
        } else if (kind !in APPLICATIONS || KEPT_APPLICATIONS[kind]?.let { content.hasAt(0, it) } == true) {
            parts += file.part(at, end)
        }
        at = file.nextMarker(end)
    }
    return Stripped(parts + file.part(at, at + 2), isCommon)
}

/** It passes over padding, and over a scan's data, where 0xff is followed by zero or by a restart. */
private fun ByteBuffer.nextMarker(from: Int): Int {
    var at = from
    while (byteAt(at) != MARKER || byteAt(at + 1).let { it == 0 || it == MARKER || it in RESTARTS }) at++
    return at
}
