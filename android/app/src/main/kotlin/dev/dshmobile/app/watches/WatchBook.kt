package dev.dshmobile.app.watches

import dev.dshmobile.app.api.Outcome
import dev.dshmobile.app.api.Outcome.Status
import kotlinx.serialization.Serializable

const val WATCH_LIFETIME_MS = 24 * 3600_000L
const val MAX_WATCHES = 32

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
) {
    fun hasExpired(nowMs: Long) = nowMs - savedAtMs >= WATCH_LIFETIME_MS

    /** Prompts that share a turn share its keys. */
    fun key(kind: Alert.Kind, turnId: String? = null) = "$kind:$chatId:${turnId ?: requestId}"
}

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

    fun watching(watch: Watch) = copy(watches = watches + watch)

    fun without(ended: (Watch) -> Boolean) = copy(watches = watches.filterNot(ended)).withoutAnsweredQuestions(this)

    fun retitled(chatId: String, title: String) =
        copy(watches = watches.map { if (it.chatId == chatId) it.copy(chatTitle = title) else it })

    fun withoutOldKeys(nowMs: Long) =
        copy(deliveredAtMs = deliveredAtMs.filterValues { nowMs - it < WATCH_LIFETIME_MS })

    /** The user has seen how these prompts ended. Their watches stay, since an error is announced all the same. */
    fun read(requestIds: Set<String>, nowMs: Long): WatchBook {
        val keys = watches.filter { it.requestId in requestIds }.map { it.key(Alert.Kind.ANSWER) }
        return copy(deliveredAtMs = deliveredAtMs + (keys - deliveredAtMs.keys).associateWith { nowMs })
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
            val key = listOfNotNull(watch.key(kind, outcome.turnId), outcome.waitingFor).joinToString(":")
            return Alert(key, kind, watch.chatId, watch.chatTitle, nowMs, outcome.summary)
        }
        return when (outcome.status) {
            Status.UNKNOWN -> this

            Status.QUEUED, Status.RUNNING -> replacing(watch, watch.copy(questionKey = null))

            Status.WAITING -> alert(Alert.Kind.QUESTION).let { question ->
                naming(watch, question, outcome.turnId).asking(watch, question, named = outcome.waitingFor != null)
            }

            Status.COMPLETED -> answered(watch, alert(Alert.Kind.ANSWER))

            Status.FAILED -> replacing(watch, null).queuing(alert(Alert.Kind.ERROR))

            Status.REJECTED -> replacing(watch, null)
        }
    }

    /** An earlier release announced the open question without its name, and an upgrade must not repeat it. */
    private fun naming(watch: Watch, question: Alert, turnId: String?): WatchBook {
        val unnamed = watch.questionKey?.takeIf { it == watch.key(Alert.Kind.QUESTION, turnId) }
        val announcedAtMs = unnamed?.let(deliveredAtMs::get) ?: return this
        return copy(deliveredAtMs = deliveredAtMs + (question.key to announcedAtMs))
    }

    private fun asking(watch: Watch, question: Alert, named: Boolean): WatchBook {
        // Questions without names share their turn's key, so each new spell of waiting counts as another one.
        val isAnother = !named && watches.none { it.questionKey == question.key }
        val book = if (isAnother) copy(deliveredAtMs = deliveredAtMs - question.key) else this
        return book.replacing(watch, watch.copy(questionKey = question.key)).queuing(question)
    }

    private fun answered(watch: Watch, answer: Alert): WatchBook {
        val wasRead = watch.key(Alert.Kind.ANSWER) in deliveredAtMs
        return replacing(watch, null).let { if (wasRead) it else it.queuing(answer) }
    }

    private fun replacing(old: Watch, new: Watch?) = copy(watches = watches.mapNotNull { if (it == old) new else it })

    private fun queuing(alert: Alert): WatchBook {
        if (alert.key in deliveredAtMs || outbox.any { it.key == alert.key }) return this
        return copy(outbox = outbox + alert)
    }

    private fun withoutAnsweredQuestions(before: WatchBook): WatchBook {
        val answered =
            before.watches.mapNotNull { it.questionKey }.toSet() - watches.mapNotNull { it.questionKey }.toSet()
        return copy(outbox = outbox.filter { it.key !in answered })
    }
}
