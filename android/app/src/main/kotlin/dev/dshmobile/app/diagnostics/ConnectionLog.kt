package dev.dshmobile.app.diagnostics

import dev.dshmobile.app.api.HostFailure

private const val LINES_PER_WINDOW = 120
private const val WINDOW_MS = 60_000L

/** The `DshMobileConn` lines. Callers pass stages, codes, numbers and flags: never a name, id, address or text. */
class ConnectionLog(private val elapsedMs: () -> Long, private val write: (String) -> Unit) {
    private var windowStartMs = elapsedMs()
    private var lines = 0

    fun failure(stage: String, failure: HostFailure, vararg fields: Pair<String, Any>) =
        event(stage, failure.code, "exception" to (failure.cause ?: failure).javaClass.simpleName, *fields)

    /** Logs how [step] ended and how long it took. */
    suspend fun <T> timed(stage: String, vararg fields: Pair<String, Any>, step: suspend () -> T): T {
        val startMs = elapsedMs()
        try {
            return step().also { event(stage, "ok", *fields, "elapsedMs" to elapsedMs() - startMs) }
        } catch (failure: HostFailure) {
            failure(stage, failure, *fields, "elapsedMs" to elapsedMs() - startMs)
            throw failure
        }
    }

    @Synchronized
    fun event(stage: String, code: String = "ok", vararg fields: Pair<String, Any>) {
        if (elapsedMs() - windowStartMs >= WINDOW_MS) {
            windowStartMs = elapsedMs()
            lines = 0
        }
        if (++lines <= LINES_PER_WINDOW) write(logLine("stage" to stage, "code" to code, *fields))
    }
}

internal fun logLine(vararg fields: Pair<String, Any>) = fields.joinToString(" ") { (key, value) -> "$key=$value" }
