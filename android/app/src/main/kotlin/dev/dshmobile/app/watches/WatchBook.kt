package dev.dshmobile.app.watches

import dev.dshmobile.app.api.Outcome
import dev.dshmobile.app.api.Outcome.Status
import kotlinx.serialization.Serializable

const val WATCH_LIFETIME_MS = 24 * 3600_000L
const val MAX_WATCHES = 32
const val MAX_OUTBOX = 32

private const val MAX_DELIVERED_KEYS = 2048

/** A promise to tell the user how one prompt ends. */
@Serializable
data class Watch(
    val chatId: String,
    val requestId: String,
    val chatTitle: String,
    val savedAtMs: Long,
    /** The key of the question alert, for as long as the task waits. */
    val questionKey: String? = null,
)

@Serializable
data class Alert(
    val key: String,
    val kind: Kind,
    val chatId: String,
    val chatTitle: String,
    val queuedAtMs: Long,
    val summary: String? = null,
    /** Set just before posting: after a crash the user may have heard it already. */
    val attempted: Boolean = false,
) {
    val isQuestion: Boolean get() = kind == Kind.QUESTION

    enum class Kind { ANSWER, ERROR, QUESTION }
}

/** Watches and their alerts in one value, so that ending a watch and queuing its alert is one write. */
@Serializable
data class WatchBook(
    val deviceId: String? = null,
    val watches: List<Watch> = emptyList(),
    val outbox: List<Alert> = emptyList(),
    val deliveredAtMs: Map<String, Long> = emptyMap(),
    /** Chats whose slot in the shade holds a question. */
    val askingChats: Set<String> = emptySet(),
) {
    val hasWork: Boolean get() = watches.isNotEmpty() || outbox.isNotEmpty()

    /** Chats whose question is in the shade although nothing waits for an answer any more. */
    val staleQuestions: Set<String>
        get() = askingChats - watches.filter { it.questionKey != null }.map { it.chatId }.toSet()

    fun watching(watch: Watch) = copy(watches = (watches + watch).takeLast(MAX_WATCHES))

    fun without(ended: (Watch) -> Boolean) = copy(watches = watches.filterNot(ended)).withoutAnsweredQuestions(this)

    fun retitled(chatId: String, title: String) =
        copy(watches = watches.map { if (it.chatId == chatId) it.copy(chatTitle = title) else it })

    fun expired(nowMs: Long): WatchBook {
        val cutoffMs = nowMs - WATCH_LIFETIME_MS
        return copy(
            outbox = outbox.filter { it.queuedAtMs > cutoffMs },
            deliveredAtMs = deliveredAtMs.filterValues { it > cutoffMs },
        ).without { it.savedAtMs <= cutoffMs }
    }

    fun observed(outcomes: List<Outcome>, nowMs: Long): WatchBook =
        outcomes.fold(this) { book, outcome -> book.observed(outcome, nowMs) }.withoutAnsweredQuestions(this)

    fun attempted(alert: Alert) = copy(
        outbox = outbox.map { if (it.key == alert.key) it.copy(attempted = true) else it },
        askingChats = askingChats - alert.chatId + setOfNotNull(alert.chatId.takeIf { alert.isQuestion }),
    )

    fun delivered(alert: Alert, nowMs: Long) = copy(
        outbox = outbox.filter { it.key != alert.key },
        deliveredAtMs = (deliveredAtMs + (alert.key to nowMs)).toList().takeLast(MAX_DELIVERED_KEYS).toMap(),
    )

    fun withdrawn(chatId: String) = copy(askingChats = askingChats - chatId)

    private fun observed(outcome: Outcome, nowMs: Long): WatchBook {
        val watch = watches.find { it.requestId == outcome.requestId } ?: return this

        fun alert(kind: Alert.Kind): Alert {
            val key = "$kind:${watch.chatId}:${outcome.turnId ?: watch.requestId}"
            return Alert(key, kind, watch.chatId, watch.chatTitle, nowMs, outcome.summary)
        }
        return when (outcome.status) {
            Status.UNKNOWN -> this
            Status.QUEUED, Status.RUNNING -> replacing(watch, watch.copy(questionKey = null))
            Status.WAITING -> asking(watch, alert(Alert.Kind.QUESTION))
            Status.COMPLETED -> replacing(watch, null).queuing(alert(Alert.Kind.ANSWER))
            Status.FAILED -> replacing(watch, null).queuing(alert(Alert.Kind.ERROR))
            Status.REJECTED -> replacing(watch, null)
        }
    }

    private fun asking(watch: Watch, question: Alert): WatchBook {
        if (watch.questionKey == question.key) return this
        return replacing(watch, watch.copy(questionKey = question.key)).queuing(question)
    }

    private fun replacing(old: Watch, new: Watch?) = copy(watches = watches.mapNotNull { if (it == old) new else it })

    private fun queuing(alert: Alert): WatchBook {
        if (alert.key in deliveredAtMs || outbox.any { it.key == alert.key }) return this
        return copy(outbox = (outbox + alert).takeLast(MAX_OUTBOX))
    }

    // Forgetting the key lets the same turn ask again.
    private fun withoutAnsweredQuestions(before: WatchBook): WatchBook {
        val answered =
            before.watches.mapNotNull { it.questionKey }.toSet() - watches.mapNotNull { it.questionKey }.toSet()
        return copy(outbox = outbox.filter { it.key !in answered }, deliveredAtMs = deliveredAtMs - answered)
    }
}
