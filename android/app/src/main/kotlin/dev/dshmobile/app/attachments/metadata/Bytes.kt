package dev.dshmobile.app.attachments.metadata

import java.nio.Buffer
import java.nio.ByteBuffer

/** Each character of [text] stands for one byte. */
internal fun ByteBuffer.hasAt(at: Int, text: String) =
    at + text.length <= limit() && text.indices.all { byteAt(at + it) == text[it].code }

internal fun ByteBuffer.byteAt(at: Int) = get(at).toUByte().toInt()

internal fun ByteBuffer.shortAt(at: Int) = getShort(at).toUShort().toInt()

/** A big-endian view that shares these bytes. */
internal fun ByteBuffer.part(from: Int, until: Int = limit()): ByteBuffer {
    if (from < 0 || until !in from..limit()) throw IndexOutOfBoundsException("$from until $until of ${limit()}")
    // Older phones have these two methods on Buffer alone.
    return duplicate().also { (it as Buffer).limit(until).position(from) }.slice()
}

internal fun ByteBuffer.bytes() = ByteArray(limit()).also { duplicate().get(it) }

internal fun bytesOf(text: String): ByteBuffer = ByteBuffer.wrap(text.toByteArray(Charsets.ISO_8859_1))

internal fun bigEndian(value: Int): ByteBuffer = ByteBuffer.allocate(4).putInt(0, value)

internal fun littleEndian(value: Int) = bigEndian(Integer.reverseBytes(value))

internal fun ByteBuffer.littleEndianAt(at: Int) = Integer.reverseBytes(getInt(at))
