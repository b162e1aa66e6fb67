package dev.dshmobile.app.watches

import dev.dshmobile.app.storage.Store
import dev.dshmobile.app.watches.Stop.Reason
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.test.runTest
import org.junit.Assert.assertEquals
import org.junit.Assert.assertFalse
import org.junit.Assert.assertTrue
import org.junit.Test

class WatchesTest {
    private var writes = 0
    private val book = Store(WatchBook()) { writes++ }
    private val shade = RecordingShade { 0 }
    private var switchedOn = true
    private val watches = Watches(book, "device", shade, Outbox(book, shade, { 0 }) { false }, { 0 }, { switchedOn }) {}

    private suspend fun watch(chatIds: List<String>) = chatIds.forEach { watches.add(it, "request-$it", "Title") }

    @Test
    fun `the newest 32 watches are kept, and the user is told of each other`() = runTest {
        val chatIds = List(34) { "$it" }
        watch(chatIds)
        assertEquals(chatIds.drop(2), book.value.watches.map { it.chatId })
        assertEquals(listOf(Reason.TOO_MANY to listOf("0"), Reason.TOO_MANY to listOf("1")), shade.reasons())
    }

    @Test
    fun `a failed send is announced only to a user who has left the app`() = runTest {
        watch(listOf("seen", "unseen"))
        watches.remove("request-seen", appVisible = true)
        watches.remove("request-unseen", appVisible = false)
        assertEquals(listOf(Reason.NOT_SENT to listOf("unseen")), shade.reasons())
        assertFalse(book.value.hasWork)
    }

    @Test
    fun `a blocked channel counts only while the user wants alerts`() {
        assertFalse(watches.alertsBlocked)
        shade.channelBlocked = true
        assertTrue(watches.alertsBlocked)
        switchedOn = false
        assertFalse(watches.alertsBlocked)
    }

    @Test
    fun `a damaged book is reported and written over`() = runTest {
        coroutineScope { reportLostWatches(book, bookDamaged = true, "device", shade) }
        assertEquals(listOf(Reason.DAMAGED to emptyList<String>()) to 1, shade.reasons() to writes)
    }

    @Test
    fun `questions leave the shade only when their watches are lost`() = runTest {
        shade.showing += mapOf("a" to Alert.Kind.QUESTION, "b" to Alert.Kind.ANSWER)
        coroutineScope { reportLostWatches(book, bookDamaged = false, "device", shade) }
        assertEquals(setOf("a", "b"), shade.showing.keys)
        coroutineScope { reportLostWatches(book, bookDamaged = true, "device", shade) }
        assertEquals(setOf("b"), shade.showing.keys)
    }

    @Test
    fun `watches whose pairing is lost are reported once, and others stay`() = runTest {
        watch(listOf("a"))
        coroutineScope { reportLostWatches(book, bookDamaged = false, "device", shade) }
        assertTrue(shade.stops.isEmpty() && book.value.hasWork)
        repeat(2) { coroutineScope { reportLostWatches(book, bookDamaged = false, deviceId = null, shade) } }
        assertEquals(listOf(Reason.DAMAGED to listOf("a")), shade.reasons())
    }
}
