package dev.dshmobile.app.api

import kotlinx.serialization.Serializable

/** Whether the agent took a command. It says nothing of how the task went: that is an [Outcome]. */
@Serializable
data class Receipt(val requestId: String, val status: Status, val result: Created? = null, val error: Reason? = null) {
    enum class Status { PENDING, ACCEPTED, REJECTED, UNCERTAIN }

    @Serializable
    data class Created(val sessionId: String? = null)

    @Serializable
    data class Reason(val code: String)
}

@Serializable
data class Outcome(
    val requestId: String,
    val status: Status,
    val turnId: String? = null,
    val summary: String? = null,
    /** Tells a turn's questions and approvals apart. Upstream's plugin does not send it. */
    val waitingFor: String? = null,
    /** The chat is archived or deleted, or this phone may no longer read it. */
    val gone: Boolean = false,
) {
    enum class Status { UNKNOWN, QUEUED, RUNNING, WAITING, COMPLETED, FAILED, REJECTED }
}

@Serializable
data class Outcomes(val token: String, val outcomes: List<Outcome>)

@Serializable
data class Upload(val uploadId: String, val expiresAt: Long, val attachment: Attachment)
