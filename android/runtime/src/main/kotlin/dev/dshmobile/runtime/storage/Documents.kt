package dev.dshmobile.runtime.storage

import android.content.ContentProvider
import android.content.ContentResolver
import android.content.ContentValues
import android.database.Cursor
import android.database.MatrixCursor
import android.net.Uri
import android.provider.OpenableColumns
import dev.dshmobile.runtime.link.SystemLink
import dev.dshmobile.runtime.process.logLimit
import org.json.JSONObject
import org.robolectric.Robolectric
import org.robolectric.annotation.Implementation
import org.robolectric.annotation.Implements
import org.robolectric.shadows.ShadowContentResolver
import java.io.File
import java.io.FilterInputStream
import java.io.InputStream
import java.io.OutputStream
import java.util.concurrent.locks.LockSupport

/** The files that the system's pickers have handed to the app. */
class Documents : ContentProvider() {
    override fun onCreate(): Boolean = true

    override fun getType(uri: Uri): String = describe(uri).getString("type")

    override fun query(
        uri: Uri,
        columns: Array<String>?,
        where: String?,
        values: Array<String>?,
        order: String?,
    ): Cursor {
        val document = describe(uri)
        val row = mapOf(
            OpenableColumns.DISPLAY_NAME to document.get("name"),
            OpenableColumns.SIZE to document.getLong("size"),
            "mime_type" to document.get("type"),
        )
        val wanted = columns ?: row.keys.toTypedArray()
        return MatrixCursor(wanted).apply { addRow(wanted.map(row::get)) }
    }

    override fun insert(uri: Uri, values: ContentValues?): Uri =
        throw UnsupportedOperationException("Insert not supported")

    override fun update(uri: Uri, values: ContentValues?, where: String?, arguments: Array<String>?): Int =
        throw UnsupportedOperationException("Update not supported")

    override fun delete(uri: Uri, where: String?, arguments: Array<String>?): Int =
        throw UnsupportedOperationException("Delete not supported")

    companion object {
        private val AUTHORITIES = listOf("media", "com.android.providers.downloads.documents")

        fun install() = AUTHORITIES.forEach { Robolectric.setupContentProvider(Documents::class.java, it) }

        fun file(uri: Uri): File? = if (uri.authority in AUTHORITIES) File(describe(uri).getString("path")) else null

        private fun describe(uri: Uri) = SystemLink.call("describe_document", "uri" to uri.toString()) as JSONObject
    }
}

@Implements(ContentResolver::class)
open class PhoneContentResolver : ShadowContentResolver() {
    @Implementation
    override fun openInputStream(uri: Uri): InputStream? =
        Documents.file(uri)?.let { PacedStream(it.inputStream()) } ?: super.openInputStream(uri)

    @Implementation
    override fun openOutputStream(uri: Uri, mode: String): OutputStream? =
        Documents.file(uri)?.outputStream() ?: super.openOutputStream(uri, mode)

    @Implementation
    override fun insert(uri: Uri, values: ContentValues?): Uri? = super.insert(known(uri), values)

    @Implementation
    override fun update(uri: Uri, values: ContentValues?, where: String?, arguments: Array<String>?): Int =
        super.update(known(uri), values, where, arguments)

    @Implementation
    override fun delete(uri: Uri, where: String?, arguments: Array<String>?): Int =
        super.delete(known(uri), where, arguments)

    /** Robolectric would report a success. */
    private fun known(uri: Uri): Uri = uri.also {
        requireNotNull(getProvider(it)) { "Unknown URL $it. " + logLimit("the providers of other apps and processes") }
    }
}

/**
 * As slow as a phone's storage, and slower as the file goes on. How an upload is cut into messages depends on whether
 * the network keeps up with its source, and this way a large one meets such a pace on a busy machine too.
 */
private class PacedStream(source: InputStream) : FilterInputStream(source) {
    private var position = 0L

    override fun read(buffer: ByteArray, offset: Int, length: Int): Int = super.read(buffer, offset, length).also {
        position += it
        val slowness = (1 + position / BYTES_PER_STEP).coerceAtMost(MAX_SLOWNESS)
        LockSupport.parkNanos(it * slowness * 1_000_000L / FIRST_BYTES_PER_MS)
    }

    private companion object {
        const val FIRST_BYTES_PER_MS = 32 * 1024
        const val BYTES_PER_STEP = 2 * 1024 * 1024
        const val MAX_SLOWNESS = 4L
    }
}
