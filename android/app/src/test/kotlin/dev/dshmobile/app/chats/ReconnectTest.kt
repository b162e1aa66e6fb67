@file:OptIn(ExperimentalCoroutinesApi::class)

package dev.dshmobile.app.chats

import dev.dshmobile.app.api.HostFailure
import dev.dshmobile.app.api.refused
import dev.dshmobile.app.api.replyLost
import dev.dshmobile.app.diagnostics.ConnectionLog
import kotlinx.coroutines.ExperimentalCoroutinesApi
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.launch
import kotlinx.coroutines.test.TestScope
import kotlinx.coroutines.test.advanceTimeBy
import kotlinx.coroutines.test.currentTime
import kotlinx.coroutines.test.runTest
import org.junit.Assert.assertEquals
import org.junit.Assert.assertTrue
import org.junit.Test
import kotlin.random.Random

private const val HOUR_MS = 3_600_000L

class ReconnectTest {
    private val scope = TestScope()
    private val networkEpoch = MutableStateFlow(0)
    private val reconnect = Reconnect(networkEpoch, ConnectionLog({ 0 }) {}, Random(1))
    private val triesAtMs = mutableListOf<Long>()

    private fun failForAnHour(failure: () -> HostFailure) {
        scope.backgroundScope.launch {
            reconnect.keep {
                triesAtMs += scope.currentTime
                throw failure()
            }
        }
        scope.advanceTimeBy(HOUR_MS)
    }

    @Test
    fun `six attempts follow a failure, each after a longer pause`() = scope.runTest {
        failForAnHour(::replyLost)
        val pausesMs = triesAtMs.zipWithNext { earlier, later -> later - earlier }
        val longestMs = listOf(1_000L, 2_000L, 4_000L, 8_000L, 16_000L, 30_000L)
        assertEquals(6, pausesMs.size)
        assertTrue("$pausesMs", pausesMs.zip(longestMs).all { (pause, most) -> pause in most / 2..most })
        assertTrue(reconnect.link.value is Link.Offline)
    }

    @Test
    fun `a new network tries at once, with a new count`() = scope.runTest {
        failForAnHour(::replyLost)
        triesAtMs.clear()
        networkEpoch.value++
        advanceTimeBy(HOUR_MS)
        assertEquals(HOUR_MS to 7, triesAtMs.first() to triesAtMs.size)
    }

    @Test
    fun `a connection that worked resets the count`() = scope.runTest {
        failForAnHour { replyLost().also { if (triesAtMs.size == 5) reconnect.online() } }
        assertEquals(5 + 6, triesAtMs.size)
    }

    @Test
    fun `a revoked phone does not try again`() = scope.runTest {
        failForAnHour { refused(401) }
        assertEquals(listOf(0L), triesAtMs)
    }
}
