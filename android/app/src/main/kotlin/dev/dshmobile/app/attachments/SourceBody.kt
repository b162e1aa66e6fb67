package dev.dshmobile.app.attachments

import okhttp3.MediaType.Companion.toMediaType
import okhttp3.RequestBody
import okio.BufferedSink
import java.io.DataInputStream

private const val WRITE_BYTES = 32 * 1024

/** Streams a source without holding it in memory. A file that changed size since it was picked is a [BadSource]. */
internal class SourceBody(private val source: Source, private val onSent: (totalBytes: Long) -> Unit) : RequestBody() {
    override fun contentType() = source.mime.toMediaType()

    override fun contentLength() = source.sizeBytes

    override fun isOneShot() = true

    override fun writeTo(sink: BufferedSink) {
        DataInputStream(reading(source.open)).use { input ->
            val buffer = ByteArray(WRITE_BYTES)
            var sent = 0L
            while (sent < source.sizeBytes) {
                val count = minOf(WRITE_BYTES.toLong(), source.sizeBytes - sent).toInt()
                reading { input.readFully(buffer, 0, count) }
                sent += count
                // Before the last write, so that the computer never takes a cut file for a whole one.
                if (sent == source.sizeBytes && reading(input::read) >= 0) throw BadSource(BadSource.Problem.UNREADABLE)
                sink.write(buffer, 0, count).flush()
                onSent(sent)
            }
        }
    }
}
