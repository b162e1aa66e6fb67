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
import dev.dshmobile.app.background.Cpu
import dev.dshmobile.app.storage.StorageFailure
import dev.dshmobile.app.storage.Store
import dev.dshmobile.app.transport.NetworkState
import dev.dshmobile.app.watches.Stop.Reason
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
import java.io.IOException
import kotlin.random.Random

class WatchCoordinatorTest {
    private data class Poll(val atMs: Long, val chatId: String?, val waitSeconds: Int)

    private val scope = TestScope()
    private val nowMs = { scope.currentTime }
    private var diskFull = false
    private val book = Store(WatchBook()) { if (diskFull) throw StorageFailure(IOException()) }
    private val shade = RecordingShade(nowMs)
    private val network = MutableStateFlow(NetworkState(0, available = true))
    private val status = MutableStateFlow(Status.RUNNING)
    private val polls = mutableListOf<Poll>()
    private var failureOf: (chatId: String?) -> HostFailure? = { null }
    private var reportsOutcomes = true
    private var pollsAllChats = false
    private var capabilityReads = 0
    private var goneIds = emptySet<String>()
    private var hasReceipt = true

    private val host = object : HostApi by unusedHost {
        override suspend fun capabilities(): Capabilities {
            val features = Features(true, true, true, true, false, false, true, true, promptOutcomes = reportsOutcomes)
            capabilityReads++
            return Capabilities(1, "1", "Desk", "1", features.copy(deviceOutcomes = pollsAllChats))
        }

        override suspend fun outcomes(
            chatId: String?,
            requestIds: List<String>,
            since: String?,
            waitSeconds: Int,
        ): Outcomes {
            polls += Poll(nowMs(), chatId, waitSeconds)
            failureOf(chatId)?.let { throw it }
            withTimeoutOrNull(waitSeconds * 1000L) { status.first { it.name != since } }
            val outcomes = requestIds.map {
                if (it in goneIds) Outcome(it, Status.UNKNOWN, gone = true) else Outcome(it, status.value)
            }
            return Outcomes(status.value.name, outcomes)
        }

        override suspend fun receipt(requestId: String) =
            if (hasReceipt) Receipt(requestId, Receipt.Status.UNCERTAIN) else throw refused(404)
    }

    private val sleepLimitsMs = mutableListOf<Long>()
    private var alarmRings = false
    private val cpu = object : Cpu {
        override suspend fun <T> awake(work: suspend () -> T) = work()

        override suspend fun <T : Any> asleep(limitMs: Long, wait: suspend () -> T): T? {
            sleepLimitsMs += limitMs
            return if (alarmRings) null.also { alarmRings = false } else wait()
        }
    }

    private val coordinator =
        WatchCoordinator(book, Outbox(book, shade, nowMs) { false }, host, network, cpu, nowMs, Random(1))

    private suspend fun watch(vararg chatIds: String): Job {
        book.update { WatchBook(watches = chatIds.map { Watch(it, "request-$it", "Title", nowMs()) }) }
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
    fun `a held poll that outlasts its alarm is given up for one that is not held`() = scope.runTest {
        alarmRings = true
        watch("a")
        advanceTimeBy(2_000)
        assertEquals(listOf(0, 0, 25), polls.map { it.waitSeconds })
        assertEquals(listOf(36_000L, 36_000L), sleepLimitsMs)
    }

    @Test
    fun `only a long outage is slept through`() = scope.runTest {
        failureOf = { replyLost() }
        watch("a")
        advanceTimeBy(60_000)
        assertEquals(List(polls.size - 5) { 20_000L }, sleepLimitsMs)
    }

    @Test
    fun `one held poll covers 32 chats`() = scope.runTest {
        pollsAllChats = true
        watch(*Array(32) { "$it" })
        advanceTimeBy(60_000)
        assertEquals(listOf(Poll(0, null, 0)) + listOf(0L, 25_000L, 50_000L).map { Poll(it, null, 25) }, polls)
    }

    @Test
    fun `with a poll for each chat, they take turns and leave room for commands`() = scope.runTest {
        val chatIds = Array(32) { "$it" }
        watch(*chatIds)
        advanceTimeBy(600_000)
        assertEquals(chatIds.toList() + chatIds, polls.take(64).map { it.chatId })
        assertEquals(emptyList<Any>(), polls.windowed(41).filter { it.last().atMs - it.first().atMs < 60_000 })
    }

    @Test
    fun `restarts for new watches stay within the allowance`() = scope.runTest {
        pollsAllChats = true
        repeat(240) { watch("a").also { advanceTimeBy(250) }.cancel() }
        assertTrue("${polls.size} polls", polls.size in 60..100)
        assertEquals(1, capabilityReads)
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
        assertFalse(coordinator.reachable.value)
        advanceTimeBy(WATCH_LIFETIME_MS + 1)
        assertTrue(loop.isCompleted)
        assertEquals(listOf(Reason.EXPIRED to listOf("a")), shade.reasons())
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
    fun `a chat that is gone or forbidden loses its watches, and the user is told`() = scope.runTest {
        failureOf = mapOf<String?, _>("gone" to refused(404), "forbidden" to refused(403))::get
        watch("gone", "forbidden", "kept")
        assertEquals(listOf("kept"), book.value.watches.map { it.chatId })
        assertEquals(listOf("gone", "forbidden").map { Reason.CHAT_GONE to listOf(it) }, shade.reasons())
    }

    @Test
    fun `in a poll of all chats, one that is gone takes no other with it`() = scope.runTest {
        pollsAllChats = true
        goneIds = setOf("request-gone")
        watch("gone", "kept")
        assertEquals(listOf("kept"), book.value.watches.map { it.chatId })
        assertEquals(listOf(Reason.CHAT_GONE to listOf("gone")), shade.reasons())
    }

    @Test
    fun `nothing but a revocation ends the watching`() = scope.runTest {
        pollsAllChats = true
        val loop = watch("a", "b")
        for (failure in listOf(untrusted(), HostFailure.malformed(), refused(400), refused(403), refused(404))) {
            failureOf = { failure }
            advanceTimeBy(60_000)
            assertTrue(failure.code, loop.isActive && !coordinator.reachable.value)
            failureOf = { null }
            advanceTimeBy(5_001)
            assertTrue(failure.code, coordinator.reachable.value)
        }
        failureOf = { refused(401) }
        advanceTimeBy(25_001)
        assertTrue(loop.isCompleted && !book.value.hasWork)
        assertEquals(listOf(Reason.REVOKED to listOf("a", "b")), shade.reasons())
    }

    @Test
    fun `a full phone says so and keeps its watches`() = scope.runTest {
        watch("a").cancel()
        diskFull = true
        status.value = Status.COMPLETED
        assertTrue(runCatching { coordinator.run() }.exceptionOrNull() is StorageFailure)
        assertEquals(listOf(Reason.STORAGE_FULL to listOf("a")), shade.reasons())
        assertTrue(book.value.hasWork)
    }

    @Test
    fun `a phone that is full for under half a minute goes on watching`() = scope.runTest {
        val loop = watch("a")
        diskFull = true
        status.value = Status.COMPLETED
        advanceTimeBy(29_000)
        diskFull = false
        loop.join()
        assertFalse(book.value.hasWork)
        assertEquals(1, book.value.deliveredAtMs.size)
        assertTrue(shade.reasons().isEmpty())
    }

    @Test
    fun `a computer that reports no outcomes is not polled`() = scope.runTest {
        reportsOutcomes = false
        assertTrue(watch("a").isCompleted)
        assertFalse(book.value.hasWork)
        assertEquals(emptyList<Poll>(), polls)
        assertEquals(listOf(Reason.UNSUPPORTED to listOf("a")), shade.reasons())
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
        assertEquals(emptyList<Stop>(), shade.stops)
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
