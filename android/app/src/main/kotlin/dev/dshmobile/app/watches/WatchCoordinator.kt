package dev.dshmobile.app.watches

import dev.dshmobile.app.api.HostApi
import dev.dshmobile.app.api.HostFailure
import dev.dshmobile.app.api.Outcome
import dev.dshmobile.app.storage.Store
import dev.dshmobile.app.transport.NetworkState
import dev.dshmobile.app.transport.backoffMs
import kotlinx.coroutines.ExperimentalCoroutinesApi
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.StateFlow
import kotlinx.coroutines.flow.combine
import kotlinx.coroutines.flow.distinctUntilChanged
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.flow.map
import kotlinx.coroutines.flow.mapLatest
import kotlin.random.Random

// The computer gives up on a request after 120 s, so one that has left no receipt by now never will.
const val ARRIVAL_DEADLINE_MS = 180_000L

private const val LONE_WAIT_SECONDS = 25
private const val SHARED_WAIT_SECONDS = 1
private const val MAX_BACKOFF_MS = 5_000L
private const val OFFLINE_EXPIRY_CHECK_MS = 60_000L

/** The one loop that polls outcomes and posts alerts. */
class WatchCoordinator(
    private val book: Store<WatchBook>,
    private val outbox: Outbox,
    private val host: HostApi,
    private val network: StateFlow<NetworkState>,
    private val nowMs: () -> Long,
    private val random: Random = Random,
) {
    /** Returns when nothing is left to watch, or when watching cannot go on until the user acts. */
    @OptIn(ExperimentalCoroutinesApi::class)
    suspend fun run() {
        val hasWork = book.state.map { it.hasWork }.distinctUntilChanged()
        // A poll held on the previous network may never be answered, so every change starts the loop afresh.
        val restarts = combine(network, hasWork, ::Pair)
        restarts.mapLatest { Loop().run() }.first()
    }

    private inner class Loop {
        private val lastPolls = mutableMapOf<String, Poll>()
        private val knownToHost = mutableSetOf<String>()
        private var capabilitiesRead = false
        private var failures = 0

        suspend fun run() {
            while (tidy()) {
                try {
                    if (network.value.available) round() else delay(OFFLINE_EXPIRY_CHECK_MS)
                } catch (failure: HostFailure) {
                    if (!failure.transient) return
                    lastPolls.clear()
                    val askedMs = minOf(failure.retryAfterMs, MAX_BACKOFF_MS)
                    delay(maxOf(backoffMs(failures++, MAX_BACKOFF_MS, random), askedMs))
                }
            }
        }

        private suspend fun tidy(): Boolean {
            book.update { it.expired(nowMs()) }
            return outbox.drain() && book.value.hasWork
        }

        private suspend fun round() {
            if (!capabilitiesRead && !host.capabilities().capabilities.promptOutcomes) {
                return book.update { it.copy(watches = emptyList(), outbox = emptyList()) }
            }
            capabilitiesRead = true
            val chats = book.value.watches.groupBy({ it.chatId }, { it.requestId })
            for ((chatId, requestIds) in chats) {
                poll(chatId, requestIds, if (chats.size == 1) LONE_WAIT_SECONDS else SHARED_WAIT_SECONDS)
                // So that one chat's alert does not wait for the others' polls.
                if (!outbox.drain()) return
            }
            failures = 0
        }

        private suspend fun poll(chatId: String, requestIds: List<String>, waitSeconds: Int) {
            val since = lastPolls[chatId]?.takeIf { it.requestIds == requestIds }?.token
            val reply =
                try {
                    host.outcomes(chatId, requestIds, since, if (since == null) 0 else waitSeconds)
                } catch (failure: HostFailure) {
                    if (failure.status != 403 && failure.status != 404) throw failure
                    return book.update { it.without { watch -> watch.chatId == chatId } }
                }
            lastPolls[chatId] = Poll(requestIds, reply.token)
            book.update { it.expired(nowMs()).observed(reply.outcomes, nowMs()) }
            reply.outcomes.filter { it.status == Outcome.Status.UNKNOWN }.forEach { dropIfNeverArrived(it.requestId) }
        }

        private suspend fun dropIfNeverArrived(requestId: String) {
            val watch = book.value.watches.find { it.requestId == requestId } ?: return
            if (requestId in knownToHost || nowMs() - watch.savedAtMs < ARRIVAL_DEADLINE_MS) return
            try {
                host.receipt(requestId)
            } catch (failure: HostFailure) {
                if (failure.status == 404) return book.update { it.without { other -> other.requestId == requestId } }
                if (failure.status != 403) throw failure
            }
            knownToHost += requestId
        }
    }

    private class Poll(val requestIds: List<String>, val token: String)
}
