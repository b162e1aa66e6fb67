package dev.dshmobile.app.chats

import dev.dshmobile.app.api.HostFailure
import dev.dshmobile.app.diagnostics.ConnectionLog
import dev.dshmobile.app.transport.backoffMs
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.StateFlow
import kotlinx.coroutines.flow.collectLatest
import kotlin.random.Random

const val RECONNECT_ATTEMPTS = 6

private const val MAX_BACKOFF_MS = 30_000L

sealed interface Link {
    data object Connecting : Link

    data object Online : Link

    class Offline(val failure: HostFailure) : Link
}

/** Keeps one foreground read alive. Each of [fresh], the first included, starts it at once with a new count. */
class Reconnect(private val fresh: Flow<*>, private val log: ConnectionLog, private val random: Random = Random) {
    private val mutableLink = MutableStateFlow<Link>(Link.Connecting)
    private var attempt = 0

    val link: StateFlow<Link> = mutableLink

    suspend fun keep(read: suspend () -> Unit) = fresh.collectLatest {
        attempt = 0
        mutableLink.value = Link.Connecting
        while (deservesRetry(read)) {
            log.event("reconnect-scheduled", "ok", "reconnectAttempt" to attempt + 1)
            delay(backoffMs(attempt++, MAX_BACKOFF_MS, random))
        }
    }

    fun online() {
        attempt = 0
        mutableLink.value = Link.Online
    }

    fun offline(failure: HostFailure) {
        mutableLink.value = Link.Offline(failure)
    }

    private suspend fun deservesRetry(read: suspend () -> Unit): Boolean = try {
        read()
        false
    } catch (failure: HostFailure) {
        offline(failure)
        failure.transient && attempt < RECONNECT_ATTEMPTS
    }
}
