package dev.dshmobile.app.watches

import dev.dshmobile.app.api.Snapshot
import dev.dshmobile.app.storage.Store

/** What the rest of the app may do to the watches of the paired device. */
class Watches(
    private val book: Store<WatchBook>,
    private val deviceId: String,
    private val shade: Shade,
    private val outbox: Outbox,
    private val nowMs: () -> Long,
    private val switchedOn: () -> Boolean,
    private val startService: () -> Unit,
) {
    /** Whether the service has a reason and the right to run. Saying that a watch has expired is a reason. */
    val serviceWanted: Boolean
        get() = book.value.deviceId == deviceId && book.value.hasWork && switchedOn() && shade.allowed

    /** The user wants alerts, and Android would not show them. */
    val alertsBlocked: Boolean get() = switchedOn() && (!shade.allowed || shade.channelBlocked)

    suspend fun add(chatId: String, requestId: String, chatTitle: String) {
        if (!switchedOn()) return
        val oldest = ownPartOf(book.value).watches.dropLast(MAX_WATCHES - 1).map { it.requestId }
        outbox.stop(Stop.Reason.TOO_MANY) { it.requestId in oldest }
        book.update { ownPartOf(it).watching(Watch(chatId, requestId, chatTitle, nowMs())) }
        resume()
    }

    /** Its message will never run. A user who is looking at the app reads that there. */
    suspend fun remove(requestId: String, appVisible: Boolean) {
        val unsent = { watch: Watch -> watch.requestId == requestId }
        if (appVisible) book.update { it.without(unsent) } else outbox.stop(Stop.Reason.NOT_SENT, unsent)
    }

    /** The user is looking at this. A new chat gets its title only after the first prompt, and any can be renamed. */
    suspend fun shown(snapshot: Snapshot) = book.update {
        it.retitled(snapshot.session.id, snapshot.session.title).read(snapshot.endedRequestIds(), nowMs())
    }

    suspend fun clear() {
        book.update { WatchBook() }
        shade.clear()
    }

    fun resume() {
        if (serviceWanted) startService()
    }

    private fun ownPartOf(stored: WatchBook) = if (stored.deviceId == deviceId) stored else WatchBook(deviceId)
}

/** The prompts whose turns are over, so that their answers are among the messages. */
private fun Snapshot.endedRequestIds(): Set<String> {
    val endedBeforeMs = if (activity == Snapshot.Activity.IDLE) Long.MAX_VALUE else activityDetail?.turnStartedAt ?: 0
    return messages.filter { it.createdAt < endedBeforeMs }.mapNotNull { it.requestId?.lowercase() }.toSet()
}
