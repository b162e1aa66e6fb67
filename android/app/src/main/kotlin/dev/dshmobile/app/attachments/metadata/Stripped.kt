package dev.dshmobile.app.attachments.metadata

import dev.dshmobile.app.attachments.PictureFormat
import java.io.OutputStream
import java.nio.ByteBuffer
import java.nio.channels.Channels

/** A picture file in parts. One that is not [isCommon] is coded in a way that not all readers show alike. */
internal class Stripped(private val parts: List<ByteBuffer>, val isCommon: Boolean = true) {
    val sizeBytes = parts.sumOf { it.limit().toLong() }

    fun writeTo(target: OutputStream) {
        val channel = Channels.newChannel(target)
        parts.forEach { channel.write(it.duplicate()) }
    }
}

/**
 * The same pixels, less whatever may say where they were taken. Makers put that in places of their own, such as the
 * video behind a motion photo, so each format lists what stays, and all else goes. A file with nothing else is
 * unchanged. Null if the file is cut short or its structure is broken.
 */
internal fun withoutLocation(format: PictureFormat, file: ByteBuffer): Stripped? = try {
    when (format) {
        PictureFormat.JPEG -> stripJpeg(file)
        PictureFormat.PNG -> stripPng(file)
        PictureFormat.WEBP -> stripWebp(file)
        PictureFormat.GIF -> stripGif(file)
    }
} catch (_: IndexOutOfBoundsException) {
    null
}
