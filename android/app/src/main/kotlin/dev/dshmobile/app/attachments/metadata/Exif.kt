package dev.dshmobile.app.attachments.metadata

import java.nio.ByteBuffer
import java.nio.ByteOrder

internal const val EXIF_PREFIX = "Exif\u0000\u0000"

private const val ENTRY_BYTES = 12
private const val VALUE_AT = 8
private const val SHORT: Short = 3
private const val ORIENTATION = 0x0112
private const val CAMERA_DIRECTORY = 0x8769

/** GPS, XMP, IPTC, Photoshop's resources, further directories, the maker's notes and a thumbnail, which is a file. */
private val MAY_HOLD_LOCATION = setOf(0x8825, 0x02bc, 0x83bb, 0x8649, 0x014a, 0x927c, 0x0201)

/** The same [exif] if it has no place for a location. Otherwise one that holds only its orientation. */
internal fun stripExif(exif: ByteBuffer): ByteBuffer {
    val start = if (exif.hasAt(0, EXIF_PREFIX)) EXIF_PREFIX.length else 0
    val tiff = exif.part(start).apply { if (hasAt(0, "II")) order(ByteOrder.LITTLE_ENDIAN) }
    var orientation = 1
    try {
        val first = tiff.getInt(4)
        val main = tiff.entries(first)
        main.find { tiff.shortAt(it) == ORIENTATION }?.let { orientation = tiff.shortAt(it + VALUE_AT) }
        val camera = main.filter { tiff.shortAt(it) == CAMERA_DIRECTORY }.map { tiff.getInt(it + VALUE_AT) }
        val next = tiff.getInt(first + 2 + tiff.shortAt(first) * ENTRY_BYTES)
        val others = (camera.take(1) + next).filter { it != 0 }.flatMap { tiff.entries(it) }
        if ((main + others).none { tiff.shortAt(it) in MAY_HOLD_LOCATION }) return exif
    } catch (_: IndexOutOfBoundsException) {
        // What cannot be read cannot be vouched for.
    }
    return ByteBuffer.wrap(exif.part(0, start).bytes() + onlyOrientation(orientation))
}

/** Where each entry of a directory begins. */
private fun ByteBuffer.entries(directory: Int) = List(shortAt(directory)) { directory + 2 + it * ENTRY_BYTES }

private fun onlyOrientation(orientation: Int): ByteArray = ByteBuffer.allocate(26)
    .put(bytesOf("MM\u0000*")).putInt(8)
    .putShort(1).putShort(ORIENTATION.toShort()).putShort(SHORT).putInt(1).putShort(orientation.toShort())
    .array()
