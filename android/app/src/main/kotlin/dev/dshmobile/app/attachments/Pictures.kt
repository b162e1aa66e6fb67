package dev.dshmobile.app.attachments

import android.graphics.Bitmap
import android.graphics.Canvas
import android.graphics.Color
import dev.dshmobile.app.api.MAX_ATTACHMENT_BYTES
import dev.dshmobile.app.attachments.metadata.withoutLocation
import java.io.File
import java.nio.channels.FileChannel

/** A picture may be this large before it is converted. */
internal const val MAX_PICTURE_BYTES = 200L * 1024 * 1024

/** The lower one is for a picture so grainy that it would be too large. */
private val JPEG_QUALITIES = listOf(90, 70)

/** Screenshots, drawings and icons come in these, and JPEG would smear their edges. */
private val LOSSLESS_TYPES = setOf("image/png", "image/gif", "image/bmp", "image/x-ico", "image/vnd.wap.wbmp")

/**
 * Writes the picture so that DSH accepts it, and without its location. One that DSH accepts already keeps its pixels,
 * with their rotation and profile. Any other becomes upright and sRGB, and carries none of the original's metadata.
 *
 * @throws BadSource
 */
internal fun writeForAgent(original: File, target: File): PictureFormat {
    val bytes = original.inputStream().channel.use { it.map(FileChannel.MapMode.READ_ONLY, 0, it.size()) }
    val format = PictureFormat.of(bytes)
    val stripped = format?.let { withoutLocation(it, bytes) }
    if (format != null && stripped == null && !decoderNoticesCuts()) throw BadSource(BadSource.Problem.UNDECODABLE)
    val plain = stripped?.takeIf { it.isCommon && it.sizeBytes <= MAX_ATTACHMENT_BYTES }
    fun keptAt(size: PictureSize) = plain?.takeIf { size.fits(PictureLimit.ACCEPTED) }

    val picture = decode(bytes) { if (keptAt(it) != null) PictureLimit.CHECKED else PictureLimit.DECODED }
        ?: throw BadSource(BadSource.Problem.UNDECODABLE)
    keptAt(picture.header.size)?.let { kept ->
        picture.bitmap.recycle()
        target.outputStream().use(kept::writeTo)
        return checkNotNull(format)
    }
    val lossless = picture.header.mime in LOSSLESS_TYPES && original.length() <= MAX_ATTACHMENT_BYTES
    return picture.bitmap.shrunk(PictureLimit.CONVERTED).recycledAfter { encode(it, lossless, target) }
}

private fun encode(bitmap: Bitmap, lossless: Boolean, target: File): PictureFormat {
    val transparent = bitmap.isTransparent()
    if ((lossless || transparent) && bitmap.fitsAs(Bitmap.CompressFormat.PNG, 100, target)) return PictureFormat.PNG
    if (transparent) return bitmap.onWhite().recycledAfter { encode(it, lossless = false, target) }
    if (JPEG_QUALITIES.any { bitmap.fitsAs(Bitmap.CompressFormat.JPEG, it, target) }) return PictureFormat.JPEG
    throw BadSource(BadSource.Problem.TOO_LARGE)
}

private fun Bitmap.fitsAs(format: Bitmap.CompressFormat, quality: Int, target: File): Boolean {
    if (!target.outputStream().use { compress(format, quality, it) }) throw BadSource(BadSource.Problem.UNREADABLE)
    return target.length() <= MAX_ATTACHMENT_BYTES
}

/** Many pictures have an alpha channel that they do not use. */
private fun Bitmap.isTransparent(): Boolean {
    val row = IntArray(width)
    return hasAlpha() &&
        (0 until height).any { y ->
            getPixels(row, 0, width, 0, y, width, 1)
            row.any { it ushr 24 != 0xff }
        }
}

private fun Bitmap.onWhite(): Bitmap = Bitmap.createBitmap(width, height, Bitmap.Config.ARGB_8888).also {
    it.density = density
    it.eraseColor(Color.WHITE)
    Canvas(it).drawBitmap(this, 0f, 0f, null)
    it.setHasAlpha(false)
}

private fun <T> Bitmap.recycledAfter(use: (Bitmap) -> T): T = try {
    use(this)
} finally {
    recycle()
}
