package dev.dshmobile.app.attachments

import android.content.ContentProvider
import android.content.ContentValues
import android.content.Context
import android.database.Cursor
import android.database.MatrixCursor
import android.net.Uri
import android.os.ParcelFileDescriptor
import android.provider.OpenableColumns
import java.io.File
import java.io.FileNotFoundException

private const val KEEP_MS = 24 * 3600_000L
private val PHOTO_NAME = Regex("photo-\\d+\\.jpg")

/** Lets the camera app write one photo into this app's cache, so that it does not land in the gallery. */
class CaptureProvider : ContentProvider() {
    override fun onCreate() = true

    override fun getType(uri: Uri) = "image/jpeg"

    override fun openFile(uri: Uri, mode: String): ParcelFileDescriptor =
        ParcelFileDescriptor.open(fileOf(uri), ParcelFileDescriptor.parseMode(mode))

    override fun query(
        uri: Uri,
        columns: Array<String>?,
        where: String?,
        args: Array<String>?,
        order: String?,
    ): Cursor {
        val file = fileOf(uri)
        return MatrixCursor(arrayOf(OpenableColumns.DISPLAY_NAME, OpenableColumns.SIZE)).apply {
            addRow(arrayOf<Any>(file.name, file.length()))
        }
    }

    override fun insert(uri: Uri, values: ContentValues?): Uri? = null

    override fun update(uri: Uri, values: ContentValues?, where: String?, args: Array<String>?) = 0

    override fun delete(uri: Uri, where: String?, args: Array<String>?) = 0

    private fun fileOf(uri: Uri): File = File(
        directory(checkNotNull(context)),
        uri.lastPathSegment?.takeIf(PHOTO_NAME::matches) ?: throw FileNotFoundException(),
    )

    companion object {
        fun newPhoto(context: Context): Uri {
            val nowMs = System.currentTimeMillis()
            directory(context).listFiles { old -> old.lastModified() < nowMs - KEEP_MS }?.forEach(File::delete)
            return Uri.parse("content://${authority(context)}/photo-$nowMs.jpg")
        }

        /** The camera leaves it unencrypted, so it goes as soon as the app has no more need of it. */
        fun deleteIfPhoto(context: Context, uri: Uri) {
            val name = uri.lastPathSegment?.takeIf { uri.authority == authority(context) && PHOTO_NAME.matches(it) }
            name?.let { File(directory(context), it).delete() }
        }

        private fun authority(context: Context) = "${context.packageName}.captures"

        private fun directory(context: Context) = File(context.cacheDir, "captures").apply { mkdirs() }
    }
}
