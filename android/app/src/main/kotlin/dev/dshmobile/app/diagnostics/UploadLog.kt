package dev.dshmobile.app.diagnostics

/** The `DshMobileUpload` lines, which never name a file. [transport] is `relay` or `direct`. */
class UploadLog(private val transport: String, private val elapsedMs: () -> Long, private val write: (String) -> Unit) {
    fun begin() = Attempt(elapsedMs())

    inner class Attempt(private val startMs: Long) {
        var sizeBytes = 0L

        @Volatile
        var sentBytes = 0L

        fun stage(stage: String, code: String, httpStatus: Int = 0) = write(
            logLine(
                "stage" to stage,
                "code" to code,
                "transport" to transport,
                "http" to httpStatus,
                "sent" to sentBytes,
                "size" to sizeBytes,
                "elapsedMs" to elapsedMs() - startMs,
            ),
        )
    }
}
