package dev.dshmobile.app.attachments

import android.annotation.TargetApi
import android.graphics.Bitmap
import android.graphics.BitmapFactory
import android.graphics.ColorSpace
import android.graphics.ImageDecoder
import android.os.Build
import java.io.IOException
import java.io.OutputStream
import java.nio.ByteBuffer

private const val JPEG_QUALITY = 90

/** Language models do not read HEIC. The JPEG is upright and sRGB, and carries none of the original's metadata. */
internal fun writeHeifAsJpeg(heif: ByteArray, target: OutputStream) {
    if (Build.VERSION.SDK_INT < 28) throw BadSource(BadSource.Problem.UNREADABLE)
    val bitmap = decodePicture(heif) ?: throw BadSource(BadSource.Problem.UNDECODABLE)
    val written = bitmap.compress(Bitmap.CompressFormat.JPEG, JPEG_QUALITY, target)
    bitmap.recycle()
    if (!written) throw BadSource(BadSource.Problem.UNDECODABLE)
}

/** Decodes within [PictureSize.bounded], or gives null for what is not a picture. */
fun decodePicture(bytes: ByteArray): Bitmap? = if (Build.VERSION.SDK_INT >=
    28
) {
    decodeUpright(bytes)
} else {
    decodeSampled(bytes)
}

// The decoder applies the picture's own rotation, and reports the size after it.
@TargetApi(28)
private fun decodeUpright(bytes: ByteArray): Bitmap? = try {
    ImageDecoder.decodeBitmap(ImageDecoder.createSource(ByteBuffer.wrap(bytes)), BoundedSrgb)
} catch (_: IOException) {
    null
}

@TargetApi(28)
private object BoundedSrgb : ImageDecoder.OnHeaderDecodedListener {
    override fun onHeaderDecoded(decoder: ImageDecoder, info: ImageDecoder.ImageInfo, source: ImageDecoder.Source) {
        val size = PictureSize(info.size.width, info.size.height).bounded()
        decoder.setTargetSize(size.width, size.height)
        decoder.setTargetColorSpace(ColorSpace.get(ColorSpace.Named.SRGB))
        decoder.allocator = ImageDecoder.ALLOCATOR_SOFTWARE
    }
}

private fun decodeSampled(bytes: ByteArray): Bitmap? {
    val header = BitmapFactory.Options().apply { inJustDecodeBounds = true }
    BitmapFactory.decodeByteArray(bytes, 0, bytes.size, header)
    if (header.outWidth <= 0 || header.outHeight <= 0) return null
    val width = PictureSize(header.outWidth, header.outHeight).bounded().width
    val options = BitmapFactory.Options()
    options.inSampleSize = generateSequence(1) { it * 2 }.first { header.outWidth / it <= width }
    return BitmapFactory.decodeByteArray(bytes, 0, bytes.size, options)
}
