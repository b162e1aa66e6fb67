package dev.dshmobile.app.attachments

import android.content.ContentResolver
import android.database.Cursor
import android.net.Uri
import android.provider.OpenableColumns
import dev.dshmobile.app.api.MAX_ATTACHMENT_BYTES
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.withContext
import okio.buffer
import okio.source
import java.io.File
import java.io.FileNotFoundException
import java.io.InputStream
import java.io.OutputStream

/** Files behind the system's pickers. Converted and measured copies go to [scratch]. */
class Documents(private val resolver: ContentResolver, private val scratch: File) {
    private class Listing(val name: String, val type: String?, val sizeBytes: Long?)

    // Copies left by a process that was killed.
    private val emptyScratch by lazy { scratch.apply { deleteRecursively() }.apply { mkdirs() } }

    suspend fun pick(uri: Uri): Picked {
        val name = withContext(Dispatchers.IO) { runCatching { describe(uri).name }.getOrDefault("") }
        return Picked(wireName(name)) { withContext(Dispatchers.IO) { reading { prepare(uri) } } }
    }

    /** @throws BadSource */
    suspend fun read(uri: Uri): ByteArray = withContext(Dispatchers.IO) { reading { bytesOf(uri) } }

    /** @throws BadSource */
    suspend fun write(uri: Uri, bytes: ByteArray) = withContext(Dispatchers.IO) {
        reading { (resolver.openOutputStream(uri) ?: throw FileNotFoundException()).use { it.write(bytes) } }
    }

    private fun prepare(uri: Uri): Source {
        val file = describe(uri)
        if ((file.sizeBytes ?: 0) > MAX_ATTACHMENT_BYTES) throw BadSource(BadSource.Problem.TOO_LARGE)
        return when {
            isHeif(file.type, file.name) ->
                copy(file.name.substringBeforeLast('.') + ".jpg", "image/jpeg") { writeHeifAsJpeg(bytesOf(uri), it) }

            file.sizeBytes == null -> copy(file.name, wireType(file.type)) { it.write(bytesOf(uri)) }

            else -> Source(wireName(file.name), wireType(file.type), file.sizeBytes) { open(uri) }
        }
    }

    private fun describe(uri: Uri): Listing {
        val columns = arrayOf(OpenableColumns.DISPLAY_NAME, OpenableColumns.SIZE)
        return resolver.query(uri, columns, null, null, null).use { cursor ->
            val row = cursor?.takeIf(Cursor::moveToFirst)
            val name = row?.column(OpenableColumns.DISPLAY_NAME)?.let(row::getString)
            // Some providers say zero when they do not know.
            val size = row?.column(OpenableColumns.SIZE)?.let(row::getLong)?.takeIf { it > 0 }
            Listing(name ?: uri.lastPathSegment.orEmpty(), resolver.getType(uri), size)
        }
    }

    private fun copy(name: String, mime: String, write: (OutputStream) -> Unit): Source {
        val file = File.createTempFile("upload", null, emptyScratch)
        runCatching { file.outputStream().use(write) }.onFailure { file.delete() }.getOrThrow()
        return Source(wireName(name), mime, file.length(), discard = { file.delete() }, open = file::inputStream)
    }

    private fun bytesOf(uri: Uri): ByteArray = open(uri).source().buffer().use {
        if (it.request(MAX_ATTACHMENT_BYTES + 1)) throw BadSource(BadSource.Problem.TOO_LARGE)
        it.readByteArray()
    }

    private fun open(uri: Uri): InputStream = resolver.openInputStream(uri) ?: throw FileNotFoundException()

    private fun Cursor.column(name: String) = getColumnIndex(name).takeIf { it >= 0 && !isNull(it) }
}
