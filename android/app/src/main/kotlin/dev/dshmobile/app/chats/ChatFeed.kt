package dev.dshmobile.app.chats

import dev.dshmobile.app.api.HostApi
import dev.dshmobile.app.api.HostFailure
import dev.dshmobile.app.api.Snapshot
import dev.dshmobile.app.api.orNullOnFailure
import dev.dshmobile.app.diagnostics.ConnectionLog
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.StateFlow
import kotlinx.coroutines.launch
import kotlin.random.Random

private const val STREAM_PATIENCE_MS = 15_000L

/** The live snapshots of one chat. */
class ChatFeed(
    val chatId: String,
    private val host: HostApi,
    fresh: Flow<*>,
    private val log: ConnectionLog,
    random: Random = Random,
) {
    private val reconnect = Reconnect(fresh, log, random)
    private val latest = MutableStateFlow<Snapshot?>(null)

    val snapshot: StateFlow<Snapshot?> = latest
    val link: StateFlow<Link> = reconnect.link

    suspend fun run() = reconnect.keep {
        var opened = false
        try {
            stream { opened = true }
        } catch (failure: HostFailure) {
            log.failure("sse-fail", failure)
            if (!opened && failure.transient) fetchOnce()
            throw failure
        }
    }

    private suspend fun stream(onOpen: () -> Unit) = coroutineScope {
        val fallback =
            launch {
                delay(STREAM_PATIENCE_MS)
                fetchOnce()
            }
        host.snapshots(chatId).collect { snapshot ->
            fallback.cancel()
            onOpen()
            if (link.value != Link.Online) log.event("sse-open")
            reconnect.online()
            latest.value = snapshot
        }
    }

    private suspend fun fetchOnce() {
        orNullOnFailure { log.timed("snapshot") { host.snapshot(chatId) } }?.let { latest.value = it }
    }
}
