package dev.dshmobile.app.attachments.metadata

import java.nio.ByteBuffer

private const val FIRST_CHUNK_AT = 12
private const val HAS_XMP = 0x04
private val KEPT = setOf("VP8 ", "VP8L", "ALPH", "ANIM", "ANMF", "ICCP")

internal fun stripWebp(whole: ByteBuffer): Stripped {
    val file = whole.part(0, 8 + whole.littleEndianAt(4))
    val chunks = mutableListOf<ByteBuffer>()
    var at = FIRST_CHUNK_AT
    while (at < file.limit()) {
        val kind = String(file.part(at, at + 4).bytes(), Charsets.ISO_8859_1)
        val content = file.part(at + 8, at + 8 + file.littleEndianAt(at + 4))
        when (kind) {
            "VP8X" -> chunks += chunk(kind, withoutXmpFlag(content))
            "EXIF" -> chunks += chunk(kind, stripExif(content))
            in KEPT -> chunks += chunk(kind, content)
        }
        at += 8 + content.limit() + content.limit() % 2
    }
    return Stripped(listOf(bytesOf("RIFF"), littleEndian(4 + chunks.sumOf { it.limit() }), bytesOf("WEBP")) + chunks)
}

private fun withoutXmpFlag(features: ByteBuffer): ByteBuffer =
    ByteBuffer.wrap(features.bytes()).put(0, (features.byteAt(0) and HAS_XMP.inv()).toByte())

private fun chunk(kind: String, content: ByteBuffer) =
    listOf(bytesOf(kind), littleEndian(content.limit()), content, ByteBuffer.allocate(content.limit() % 2))
