package dev.dshmobile.app.transport

import dev.dshmobile.app.api.HostFailure
import dev.dshmobile.app.api.HostFailure.Kind
import java.io.IOException

/** Why a stream did not open. The tunnel tells the HTTP client by the status of its reply to CONNECT. */
internal enum class RelayRefusal(val status: Int, val code: String, private val kind: Kind) {
    REVOKED(401, "unauthorized", Kind.REFUSED),
    BUSY(429, "relay_busy", Kind.UNREACHABLE),
    UNREACHABLE(502, "relay_unreachable", Kind.UNREACHABLE),
    COMPUTER_OFFLINE(503, "computer_offline", Kind.UNREACHABLE),
    UNTRUSTED(526, "tls", Kind.UNTRUSTED),
    ;

    fun asFailure(requestWritten: Boolean) =
        HostFailure(kind, code, status = if (kind == Kind.REFUSED) status else 0, requestWritten = requestWritten)

    companion object {
        fun ofUpgrade(error: IOException): RelayRefusal = if (error.isFailedIdentityCheck()) {
            UNTRUSTED
        } else {
            val status = (error as? UpgradeRefused)?.status
            listOf(REVOKED, BUSY, COMPUTER_OFFLINE).find { it.status == status } ?: UNREACHABLE
        }

        // OkHttp gives that status in its message only.
        fun behind(error: IOException): RelayRefusal? =
            entries.find { error.message == "Unexpected response code for CONNECT: ${it.status}" }
    }
}
