package dev.dshmobile.app.watches

import dev.dshmobile.app.api.Features
import dev.dshmobile.app.api.HostApi
import dev.dshmobile.app.api.HostFailure
import dev.dshmobile.app.api.Outcome
import dev.dshmobile.app.background.Cpu
import dev.dshmobile.app.storage.STORAGE_RETRY_MS
import dev.dshmobile.app.storage.StorageFailure
import dev.dshmobile.app.storage.Store
import dev.dshmobile.app.transport.NetworkState
import dev.dshmobile.app.transport.backoffMs
import kotlinx.coroutines.ExperimentalCoroutinesApi
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.StateFlow
import kotlinx.coroutines.flow.combine
import kotlinx.coroutines.flow.distinctUntilChanged
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.flow.map
import kotlinx.coroutines.flow.mapLatest
import kotlin.random.Random

// The computer gives up on a request after 120 s, so one that has left no receipt by now never will.
const val ARRIVAL_DEADLINE_MS = 180_000L

private const val MAX_BACKOFF_MS = 5_000L
private const val OFFLINE_EXPIRY_CHECK_MS = 60_000L
private const val OFFLINE_SLEEP_MS = 15 * 60_000L
private const val RETRIES_WHEN_FULL = 15

// Doze allows only a few alarms an hour, so a short outage is waited out awake. A long one would empty the battery.
private const val TRIES_AWAKE = 5
private const val OUTAGE_SLEEP_MS = 20_000L

/**
 * The one loop that polls outcomes and posts alerts. Only the computer's own word ends a watch early: a failed
 * certificate check or a garbled reply may be a hotel's login page, so it is tried again like any outage.
 */
class WatchCoordinator(
    private val book: Store<WatchBook>,
    private val outbox: Outbox,
    private val host: HostApi,
    private val network: StateFlow<NetworkState>,
    private val cpu: Cpu,
    private val nowMs: () -> Long,
    private val random: Random = Random,
    private val onDeleted: (requestId: String) -> Unit = {},
) {
    private val polls = Polls(host, cpu, nowMs)
    private val reached = MutableStateFlow(true)
    private var features: Features? = null
    private var featuresEpoch: Int? = null

    /** False while the computer does not answer. */
    val reachable: StateFlow<Boolean> = reached

    /** Returns when nothing is left to watch, or when watching cannot go on until the user acts. */
    @OptIn(ExperimentalCoroutinesApi::class)
    suspend fun run() {
        val hasWork = book.state.map { it.hasWork }.distinctUntilChanged()
        // A poll held on the previous network may never be answered, so every change starts the loop afresh.
        val restarts = combine(network, hasWork, ::Pair)
        try {
            cpu.awake { restarts.mapLatest { loopWhileThereIsRoom() }.first() }
            reached.value = true
        } catch (full: StorageFailure) {
            outbox.pause(Stop.Reason.STORAGE_FULL)
            throw full
        }
    }

    // A phone may be full only for a moment, as when another app's download fails and is deleted.
    private suspend fun loopWhileThereIsRoom() {
        repeat(RETRIES_WHEN_FULL) {
            try {
                return Loop().run()
            } catch (_: StorageFailure) {
                delay(STORAGE_RETRY_MS)
            }
        }
        Loop().run()
    }

    // Each new watch restarts the loop, and reading them each time would use up requests that the screen needs.
    private suspend fun currentFeatures(): Features {
        val epoch = network.value.epoch
        features?.takeIf { featuresEpoch == epoch }?.let { return it }
        val read =
            try {
                host.capabilities().capabilities
            } catch (failure: HostFailure) {
                features?.takeIf { failure.status == 429 } ?: throw failure
            }
        features = read
        featuresEpoch = epoch
        return read
    }

    private inner class Loop {
        private val knownToHost = mutableSetOf<String>()
        private var failures = 0

        suspend fun run() {
            polls.startAfresh()
            while (tidy()) {
                try {
                    if (network.value.available) round() else awaitNetwork()
                } catch (failure: HostFailure) {
                    if (failure.status == 401) outbox.stop(Stop.Reason.REVOKED) { true } else backOff(failure)
                }
            }
        }

        private suspend fun tidy(): Boolean {
            expire()
            return outbox.drain() && book.value.hasWork
        }

        private suspend fun expire() {
            val now = nowMs()
            outbox.stop(Stop.Reason.EXPIRED) { it.hasExpired(now) }
            book.update { it.withoutOldKeys(now) }
        }

        private suspend fun awaitNetwork() {
            reached.value = false
            cpu.asleep(OFFLINE_SLEEP_MS) { delay(OFFLINE_EXPIRY_CHECK_MS) }
        }

        private suspend fun backOff(failure: HostFailure) {
            // One cut connection is routine, and the next try mends it.
            if (failures > 0) reached.value = false
            // The plugin may come back as another version.
            featuresEpoch = null
            polls.startAfresh()
            val askedMs = minOf(failure.retryAfterMs, MAX_BACKOFF_MS)
            val pauseMs = maxOf(backoffMs(failures++, MAX_BACKOFF_MS, random), askedMs)
            if (failures <= TRIES_AWAKE) delay(pauseMs) else cpu.asleep(OUTAGE_SLEEP_MS) { delay(pauseMs) }
        }

        private suspend fun round() {
            val offered = currentFeatures()
            if (!offered.promptOutcomes) {
                featuresEpoch = null
                return outbox.stop(Stop.Reason.UNSUPPORTED) { true }
            }
            polls.round(offered, book.value.watches, ::heard)
            failures = 0
        }

        private suspend fun heard(outcomes: List<Outcome>) {
            outcomes.filter { it.status == Outcome.Status.REJECTED }.forEach { onDeleted(it.requestId) }
            book.update { it.observed(outcomes, nowMs()) }
            outbox.drain()
            reached.value = true
            val (gone, unknown) = outcomes.filter { it.status == Outcome.Status.UNKNOWN }.partition { it.gone }
            outbox.stop(Stop.Reason.CHAT_GONE) { watch -> gone.any { it.requestId == watch.requestId } }
            unknown.forEach { dropIfNeverArrived(it.requestId) }
        }

        // A missing receipt does not prove that nothing ran, so the warning in the app speaks for it, and no `Stop`.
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
}
