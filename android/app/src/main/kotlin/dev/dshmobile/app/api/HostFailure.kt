package dev.dshmobile.app.api

/** Why a request to the computer gave no result. Its message holds only [code], so it is safe to log. */
class HostFailure(
    val kind: Kind,
    val code: String,
    val status: Int = 0,
    val retryAfterMs: Long = 0,
    /** False proves that the computer saw nothing of the request. */
    val requestWritten: Boolean = true,
    cause: Throwable? = null,
) : Exception(code, cause) {
    enum class Kind {
        /** A timeout, a cut connection or handshake, or a relay that is busy or has no computer. */
        UNREACHABLE,

        /** A failed chain, name, date or pin check. */
        UNTRUSTED,

        /** A reply that breaks the protocol. */
        MALFORMED,

        /** An error reply, with its [status]. */
        REFUSED,
    }

    val transient: Boolean get() = kind == Kind.UNREACHABLE || status == 429 || status >= 500

    companion object {
        fun malformed(cause: Throwable? = null) = HostFailure(Kind.MALFORMED, "invalid_response", cause = cause)
    }
}

/** Runs [request] and gives null where the computer failed it. */
inline fun <T> orNullOnFailure(request: () -> T): T? = try {
    request()
} catch (_: HostFailure) {
    null
}
