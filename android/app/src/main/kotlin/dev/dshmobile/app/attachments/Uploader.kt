package dev.dshmobile.app.attachments

import dev.dshmobile.app.api.HostApi
import dev.dshmobile.app.api.HostFailure
import dev.dshmobile.app.api.Upload
import dev.dshmobile.app.api.orNullOnFailure
import dev.dshmobile.app.diagnostics.UploadLog
import kotlinx.coroutines.sync.Semaphore
import kotlinx.coroutines.sync.withPermit

private const val CONCURRENT_UPLOADS = 2

/** Uploads for all chats, two at a time. */
class Uploader(private val host: HostApi, private val log: UploadLog) {
    private val slots = Semaphore(CONCURRENT_UPLOADS)

    /** [onPercent] is called on the uploading thread. */
    suspend fun upload(chatId: String, source: Source, onPercent: (Int) -> Unit): Upload = slots.withPermit {
        val attempt = log.begin().apply { stage("start", "ok") }
        attempt.sizeBytes = source.sizeBytes
        onPercent(0)
        val body =
            SourceBody(source) { sentBytes ->
                attempt.sentBytes = sentBytes
                onPercent((sentBytes * 100 / source.sizeBytes).toInt())
            }
        try {
            logBadSource(attempt) { host.upload(chatId, source.name, body) }
                .also { attempt.stage("receipt", "ok", 201) }
        } catch (failure: HostFailure) {
            attempt.stage(stageOf(failure), failure.code, failure.status)
            throw failure
        }
    }

    suspend fun <T> logBadSource(attempt: UploadLog.Attempt = log.begin(), read: suspend () -> T): T = try {
        read()
    } catch (bad: BadSource) {
        attempt.stage(if (attempt.sentBytes == 0L) "source_open" else "source_read", bad.problem.name.lowercase())
        throw bad
    }

    /** A failure does no harm: the computer erases an unused upload after ten minutes. */
    suspend fun delete(chatId: String, upload: Upload) {
        orNullOnFailure { host.deleteUpload(chatId, upload.uploadId) }
    }

    private fun stageOf(failure: HostFailure) = when (failure.kind) {
        HostFailure.Kind.REFUSED -> "response"
        HostFailure.Kind.MALFORMED -> "receipt"
        else -> "transport"
    }
}
