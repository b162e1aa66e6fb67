package dev.dshmobile.app.watches

import dev.dshmobile.app.storage.Store

/** What the rest of the app may do to the watches of the paired device. */
class Watches(
    private val book: Store<WatchBook>,
    private val deviceId: String,
    private val shade: Shade,
    private val nowMs: () -> Long,
    private val switchedOn: () -> Boolean,
    private val startService: () -> Unit,
) {
    /** Whether the service has a reason and the right to run. */
    val serviceWanted: Boolean
        get() = book.value.deviceId == deviceId && book.value.expired(nowMs()).hasWork && switchedOn() && shade.allowed

    suspend fun add(chatId: String, requestId: String, chatTitle: String) {
        if (!switchedOn()) return
        book.update { ownPartOf(it).watching(Watch(chatId, requestId, chatTitle, nowMs())) }
        resume()
    }

    suspend fun remove(requestId: String) = book.update { it.without { watch -> watch.requestId == requestId } }

    /** A new chat gets its title only after the first prompt, and any chat can be renamed. */
    suspend fun retitle(chatId: String, title: String) = book.update { it.retitled(chatId, title) }

    suspend fun clear() {
        book.update { WatchBook() }
        shade.clear()
    }

    fun resume() {
        if (serviceWanted) startService()
    }

    private fun ownPartOf(stored: WatchBook) = if (stored.deviceId == deviceId) stored else WatchBook(deviceId)
}
