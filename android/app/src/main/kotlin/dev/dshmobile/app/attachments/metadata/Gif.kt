package dev.dshmobile.app.attachments.metadata

import java.nio.ByteBuffer

private const val EXTENSION = 0x21
private const val FRAME = 0x2c
private const val END = 0x3b
private const val APPLICATION = 0xff

/** The first two give the number of loops, and the third a colour profile. */
private val KEPT_APPLICATIONS = listOf("NETSCAPE2.0", "ANIMEXTS1.0", "ICCRGBG1012")

internal fun stripGif(file: ByteBuffer): Stripped? {
    var at = 13 + paletteBytes(file.byteAt(10))
    val parts = mutableListOf(file.part(0, at))
    while (file.byteAt(at) != END) {
        val end = when (file.byteAt(at)) {
            EXTENSION -> file.endOfBlocks(at + 2)
            FRAME -> file.endOfBlocks(at + 11 + paletteBytes(file.byteAt(at + 9)))
            else -> return null
        }
        val isApplication = file.byteAt(at) == EXTENSION && file.byteAt(at + 1) == APPLICATION
        if (!isApplication || KEPT_APPLICATIONS.any { file.hasAt(at + 3, it) }) parts += file.part(at, end)
        at = end
    }
    return Stripped(parts + file.part(at, at + 1))
}

private fun paletteBytes(flags: Int) = if (flags and 0x80 == 0) 0 else 6 shl (flags and 7)

/** Each block begins with its length, and an empty one is the last. */
private fun ByteBuffer.endOfBlocks(from: Int): Int {
    var at = from
    while (byteAt(at) != 0) at += byteAt(at) + 1
    return at + 1
}
