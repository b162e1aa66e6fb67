package dev.dshmobile.app.watches

import dev.dshmobile.app.storage.Store
import kotlinx.coroutines.NonCancellable
import kotlinx.coroutines.delay
import kotlinx.coroutines.sync.Mutex
import kotlinx.coroutines.sync.withLock
import kotlinx.coroutines.withContext

// Android drops the posts of an app that makes more than five a second.
const val POST_GAP_MS = 260L

/** Moves alerts from the book to the shade. A crash at any step may repeat one quietly, but never loses it. */
class Outbox(
    private val book: Store<WatchBook>,
    private val shade: Shade,
    private val nowMs: () -> Long,
    private val chatOnScreen: () -> String?,
) {
    // A cancelled loop may still be finishing its post when the next one starts.
    private val draining = Mutex()
    private var postedAtMs: Long? = null

    /** False if notifications are blocked; the alerts are then kept. */
    suspend fun drain(): Boolean = draining.withLock { postAll() }

    private suspend fun postAll(): Boolean {
        while (shade.allowed) {
            if (book.value.outbox.isEmpty()) {
                book.value.staleQuestions.forEach { withdrawQuestion(it) }
                return true
            }
            postedAtMs?.let { delay((it + POST_GAP_MS - nowMs()).coerceAtMost(POST_GAP_MS)) }
            val alert = book.value.outbox.firstOrNull() ?: continue
            // A restart of the loop between the steps would post twice.
            if (!withContext(NonCancellable) { deliver(alert) }) return false
        }
        return false
    }

    suspend fun withdrawQuestion(chatId: String) {
        if (chatId !in book.value.askingChats) return
        shade.withdraw(chatId)
        book.update { it.withdrawn(chatId) }
    }

    private suspend fun deliver(alert: Alert): Boolean {
        if (alert.kind == Alert.Kind.ERROR || alert.chatId != chatOnScreen()) {
            book.update { it.attempted(alert) }
            if (!shade.post(alert)) return false
            postedAtMs = nowMs()
        }
        book.update { it.delivered(alert, nowMs()) }
        return true
    }
}
