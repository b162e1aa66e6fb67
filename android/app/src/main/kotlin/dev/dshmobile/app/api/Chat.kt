package dev.dshmobile.app.api

import kotlinx.serialization.Serializable

/** A chat as the list shows it. The wire calls it a session. */
@Serializable
data class Session(
    val id: String,
    val title: String,
    val workspaceId: String,
    val updatedAt: Long,
    val running: Boolean,
    val canExecute: Boolean,
    val waitingForAnswer: Boolean,
    val runningSubagents: Int = 0,
    val model: ChatModel? = null,
)

@Serializable
data class SessionPage(
    val items: List<Session>,
    val nextCursor: String?,
    val activeItems: List<Session> = emptyList(),
) {
    init {
        requireDistinct(items) { it.id }
    }
}

@Serializable
data class ChatModel(val provider: String, val id: String, val reasoningEffort: String? = null)

/** Everything the chat screen shows. Each one replaces the last. */
@Serializable
data class Snapshot(
    val session: Session,
    val messages: List<Message>,
    val cursor: Long,
    val hasMore: Boolean,
    val activity: Activity,
    val notice: String? = null,
    val failure: TurnFailure? = null,
    val activityDetail: ActivityDetail? = null,
    val model: ChatModel? = null,
    val pendingQueue: List<QueueItem> = emptyList(),
    val pendingQuestions: List<PendingQuestion> = emptyList(),
    val resolvedQuestions: List<ResolvedQuestion> = emptyList(),
    /** When each of [resolvedQuestions] was asked. Upstream's plugin does not say. */
    val resolvedAskedAt: List<Long> = emptyList(),
) {
    init {
        requireDistinct(messages) { it.id }
        requireDistinct(pendingQueue) { it.id }
        requireDistinct(pendingQuestions) { it.callId }
    }

    val busy: Boolean get() = activity == Activity.RUNNING || activity == Activity.WAITING

    fun shows(requestId: String): Boolean = messages.any { requestId.equals(it.requestId, ignoreCase = true) } ||
        pendingQueue.any { requestId.equals(it.requestId, ignoreCase = true) }

    enum class Activity { IDLE, RUNNING, WAITING, UNKNOWN }
}

@Serializable
data class TurnFailure(val message: String)

@Serializable
data class ActivityDetail(val turnStartedAt: Long, val tool: String? = null)

@Serializable
data class Message(
    val id: String,
    val role: Role,
    val text: String,
    val createdAt: Long,
    val requestId: String? = null,
    val provisional: Boolean = false,
    val kind: Kind = Kind.MESSAGE,
    val delivery: Delivery? = null,
    val attachments: List<Attachment> = emptyList(),
) {
    enum class Role { USER, ASSISTANT, SYSTEM }

    enum class Kind { MESSAGE, AGENT_EVENT, CONTEXT }
}

enum class Delivery { QUEUE, STEER }

@Serializable
data class QueueItem(
    val id: String,
    val text: String,
    val delivery: Delivery,
    val requestId: String? = null,
    val attachments: List<Attachment> = emptyList(),
)

@Serializable
data class Attachment(val id: String, val name: String, val size: Long, val mime: String, val kind: Kind) {
    enum class Kind { IMAGE, FILE }
}
