package dev.dshmobile.app.api

import kotlinx.serialization.Serializable

/** One call of the agent's question tool, which may ask several things at once. */
@Serializable
data class PendingQuestion(val callId: String, val questions: List<Question>) {
    init {
        require(questions.isNotEmpty()) { "a call without questions" }
        requireDistinct(questions) { it.id }
    }
}

@Serializable
data class Question(
    val id: String,
    val question: String,
    val options: List<Option>,
    val multiSelect: Boolean,
    val header: String? = null,
    val detail: String? = null,
)

@Serializable
data class Option(
    val label: String,
    val displayLabel: String,
    val recommended: Boolean,
    val description: String? = null,
)

@Serializable
data class Answer(val id: String, val selected: List<String>, val custom: String? = null)

@Serializable
data class ResolvedQuestion(val callId: String, val outcome: Resolution, val answers: List<Answer>) {
    enum class Resolution { ANSWERED, SKIPPED }
}
