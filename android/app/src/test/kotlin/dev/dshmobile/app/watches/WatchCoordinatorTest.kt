@file:OptIn(ExperimentalCoroutinesApi::class)

package dev.dshmobile.app.watches

import dev.dshmobile.app.api.Capabilities
import dev.dshmobile.app.api.Features
import dev.dshmobile.app.api.HostApi
import dev.dshmobile.app.api.HostFailure
import dev.dshmobile.app.api.Outcome
import dev.dshmobile.app.api.Outcome.Status
import dev.dshmobile.app.api.Outcomes
import dev.dshmobile.app.api.Receipt
import dev.dshmobile.app.api.refused
import dev.dshmobile.app.api.replyLost
import dev.dshmobile.app.api.untrusted
import dev.dshmobile.app.api.unusedHost
import dev.dshmobile.app.storage.Store
import dev.dshmobile.app.transport.NetworkState
import kotlinx.coroutines.ExperimentalCoroutinesApi
import kotlinx.coroutines.Job
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.launch
import kotlinx.coroutines.test.TestScope
import kotlinx.coroutines.test.advanceTimeBy
import kotlinx.coroutines.test.currentTime
import kotlinx.coroutines.test.runCurrent
import kotlinx.coroutines.test.runTest
import kotlinx.coroutines.withTimeoutOrNull
import org.junit.Assert.assertEquals
import org.junit.Assert.assertFalse
import org.junit.Assert.assertTrue
import org.junit.Test
import kotlin.random.Random

class WatchCoordinatorTest {
    private data class Poll(val atMs: Long, val chatId: String, val waitSeconds: Int)

    private val scope = TestScope()
    private val nowMs = { scope.currentTime }
    private val book = Store(WatchBook()) {}
    private val shade = RecordingShade(nowMs)
    private val network = MutableStateFlow(NetworkState(0, available = true))
    private val status = MutableStateFlow(Status.RUNNING)
    private val polls = mutableListOf<Poll>()
    private var failureOf: (chatId: String) -> HostFailure? = { null }
    private var reportsOutcomes = true
    private var hasReceipt = true

    private val host = object : HostApi by unusedHost {
        override suspend fun capabilities(): Capabilities {
            val features = Features(true, true, true, true, false, false, true, true, promptOutcomes = reportsOutcomes)
            return Capabilities(1, "1", "Desk", "1", features)
        }

        override suspend fun outcomes(
            chatId: String,
            requestIds: List<String>,
            since: String?,
            waitSeconds: Int,
        ): Outcomes {
            polls += Poll(nowMs(), chatId, waitSeconds)
            failureOf(chatId)?.let { throw it }
            withTimeoutOrNull(waitSeconds * 1000L) { status.first { it.name != since } }
            return Outcomes(status.value.name, requestIds.map { Outcome(it, status.value) })
        }

        override suspend fun receipt(requestId: String) =
            if (hasReceipt) Receipt(requestId, Receipt.Status.UNCERTAIN) else throw refused(404)
    }

    private suspend fun watch(vararg chatIds: String): Job {
        book.update { WatchBook(watches = chatIds.map { Watch(it, "request-$it", "Title", nowMs()) }) }
        val coordinator = WatchCoordinator(book, Outbox(book, shade, nowMs) { null }, host, network, nowMs, Random(1))
        return scope.backgroundScope.launch { coordinator.run() }.also { scope.runCurrent() }
    }

    private fun pausesMs() = polls.zipWithNext { earlier, later -> later.atMs - earlier.atMs }

    @Test
    fun `one chat is held for 25 seconds, and its answer ends the loop`() = scope.runTest {
        val loop = watch("a")
        advanceTimeBy(30_000)
        status.value = Status.COMPLETED
        runCurrent()
        assertEquals(listOf(Poll(0, "a", 0), Poll(0, "a", 25), Poll(25_000, "a", 25)), polls)
        assertEquals(listOf(30_000L), shade.postsAtMs)
        assertTrue(loop.isCompleted)
    }

    @Test
    fun `several chats take turns of a second`() = scope.runTest {
        watch("a", "b")
        advanceTimeBy(1_500)
        assertEquals(listOf(Poll(0, "a", 0), Poll(0, "b", 0), Poll(0, "a", 1), Poll(1_000, "b", 1)), polls)
    }

    @Test
    fun `a change of network abandons the held poll`() = scope.runTest {
        watch("a")
        advanceTimeBy(3_000)
        network.value = NetworkState(1, available = true)
        runCurrent()
        assertEquals(listOf(Poll(3_000, "a", 0), Poll(3_000, "a", 25)), polls.drop(2))
    }

    @Test
    fun `without a network nothing is asked until one comes`() = scope.runTest {
        network.value = NetworkState(1, available = false)
        watch("a")
        advanceTimeBy(600_500)
        network.value = NetworkState(2, available = true)
        runCurrent()
        assertEquals(Poll(600_500, "a", 0), polls.first())
    }

    @Test
    fun `a watch expires without a network too`() = scope.runTest {
        network.value = NetworkState(1, available = false)
        val loop = watch("a")
        advanceTimeBy(WATCH_LIFETIME_MS + 1)
        assertTrue(loop.isCompleted)
    }

    @Test
    fun `transient errors back off to five seconds and never give up`() = scope.runTest {
        failureOf = { replyLost() }
        val loop = watch("a")
        advanceTimeBy(600_000)
        val longest = listOf(1_000L, 2_000L, 4_000L) + List(polls.size) { 5_000L }
        assertEquals(emptyList<Any>(), pausesMs().zip(longest).filter { (pause, most) -> pause !in most / 2..most })
        assertTrue(loop.isActive && polls.size >= 120)
    }

    @Test
    fun `Retry-After is obeyed up to five seconds`() = scope.runTest {
        failureOf = { refused(429, retryAfterMs = 60_000) }
        watch("a")
        advanceTimeBy(11_000)
        assertEquals(listOf(5_000L, 5_000L), pausesMs())
    }

    @Test
    fun `a chat that is gone or forbidden loses its watches silently`() = scope.runTest {
        failureOf = mapOf("gone" to refused(404), "forbidden" to refused(403))::get
        watch("gone", "forbidden", "kept")
        assertEquals(listOf("kept"), book.value.watches.map { it.chatId })
        assertEquals(emptyList<Alert>(), shade.posts)
    }

    @Test
    fun `what only the user can cure stops the loop and keeps the watch`() = scope.runTest {
        for (failure in listOf(refused(401), untrusted(), HostFailure.malformed())) {
            failureOf = { failure }
            assertTrue(failure.code, watch("a").isCompleted && book.value.hasWork)
        }
    }

    @Test
    fun `a computer that reports no outcomes is not polled`() = scope.runTest {
        reportsOutcomes = false
        assertTrue(watch("a").isCompleted)
        assertFalse(book.value.hasWork)
        assertEquals(emptyList<Poll>(), polls)
    }

    @Test
    fun `a prompt that never arrived is given up after three minutes`() = scope.runTest {
        status.value = Status.UNKNOWN
        hasReceipt = false
        val loop = watch("a")
        advanceTimeBy(179_000)
        assertTrue(book.value.hasWork)
        advanceTimeBy(26_000)
        assertTrue(loop.isCompleted && !book.value.hasWork)
    }

    @Test
    fun `a prompt with a receipt is awaited however long it is unknown`() = scope.runTest {
        status.value = Status.UNKNOWN
        watch("a")
        advanceTimeBy(3_600_000)
        status.value = Status.FAILED
        runCurrent()
        assertEquals(mapOf("a" to Alert.Kind.ERROR), shade.showing)
    }
}
