package dev.dshmobile.app.attachments

import dev.dshmobile.app.attachments.metadata.hasAt
import java.nio.ByteBuffer

internal const val SIGNATURE_BYTES = 64L

private const val FIRST_BRAND_AT = 8
private val HEIF_BRANDS = listOf("heic", "heix", "heim", "heis", "hevc", "hevx", "mif1", "msf1", "avif", "avis")
private val OTHER_EXTENSIONS = setOf("heic", "heif", "hif", "heics", "heifs", "avif", "bmp", "ico", "wbmp", "dng")

/** The formats that DSH takes as pictures. */
internal enum class PictureFormat(val mime: String, private vararg val extensions: String) {
    JPEG("image/jpeg", "jpg", "jpeg", "jpe", "jfif"),
    PNG("image/png", "png"),
    WEBP("image/webp", "webp"),
    GIF("image/gif", "gif"),
    ;

    /** The name of a file that is now in this format. What follows a dot may be part of the name, as in `scan.12`. */
    fun rename(name: String): String {
        val extension = name.substringAfterLast('.', "").lowercase()
        if (extension in extensions) return name
        val ofAnother = extension in OTHER_EXTENSIONS || entries.any { extension in it.extensions }
        val stem = if (ofAnother) name.substringBeforeLast('.') else name
        return "${stem.ifEmpty { "picture" }}.${extensions.first()}"
    }

    companion object {
        fun of(bytes: ByteBuffer): PictureFormat? = when {
            bytes.hasAt(0, "\u00ff\u00d8\u00ff") -> JPEG
            bytes.hasAt(0, "\u0089PNG") -> PNG
            bytes.hasAt(0, "RIFF") && bytes.hasAt(8, "WEBP") -> WEBP
            bytes.hasAt(0, "GIF87a") || bytes.hasAt(0, "GIF89a") -> GIF
            else -> null
        }
    }
}

/**
 * A decoder refuses a damaged picture, a HEIC on a phone without that codec and a text file alike. The first two must
 * not go as files, which the agent cannot see and which keep their location, and their first bytes tell them apart.
 */
internal fun beginsAsPicture(start: ByteBuffer): Boolean = PictureFormat.of(start) != null || beginsAsHeif(start)

private fun beginsAsHeif(start: ByteBuffer): Boolean {
    if (!start.hasAt(4, "ftyp")) return false
    val places = FIRST_BRAND_AT until minOf(start.getInt(0), start.limit()) step 4
    return places.any { at -> HEIF_BRANDS.any { start.hasAt(at, it) } }
}

/** WBMP has no signature, so the decoder takes many files that begin with two zeros for one. Its length is exact. */
internal fun isMistakenForPicture(header: PictureHeader, fileBytes: Long?): Boolean {
    val pixelBytes = (header.size.width + 7L) / 8 * header.size.height
    return header.mime == "image/vnd.wap.wbmp" && (fileBytes ?: 0) - pixelBytes !in 4..8
}
