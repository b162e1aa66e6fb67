package dev.dshmobile.app.chats

import dev.dshmobile.app.api.Answer
import dev.dshmobile.app.api.PendingQuestion
import dev.dshmobile.app.api.Question
import dev.dshmobile.app.api.Snapshot
import kotlinx.serialization.Serializable

/** The user's way through the questions of one call. A single choice is one option or free text, never both. */
@Serializable
data class AnswerSheet(
    val chatId: String,
    val call: PendingQuestion,
    val index: Int = 0,
    private val filled: Map<String, Answer> = emptyMap(),
) {
    val question: Question get() = call.questions[index]
    val answer: Answer get() = answerTo(question)
    val isLast: Boolean get() = index == call.questions.lastIndex
    val answered: Boolean get() = answer.selected.isNotEmpty() || !answer.custom.isNullOrBlank()

    fun toggled(label: String) = when {
        !question.multiSelect -> filling(answer.copy(selected = listOf(label), custom = null))
        label in answer.selected -> filling(answer.copy(selected = answer.selected - label))
        else -> filling(answer.copy(selected = answer.selected + label))
    }

    fun typed(text: String) =
        filling(Answer(question.id, if (question.multiSelect || text.isBlank()) answer.selected else emptyList(), text))

    fun skipped() = filling(Answer(question.id, emptyList()))

    fun moved(by: Int) = copy(index = (index + by).coerceIn(call.questions.indices))

    /** One answer for each question, or null if all were skipped. */
    fun answers(): List<Answer>? = call.questions
        .map { question ->
            answerTo(question).let { it.copy(custom = it.custom?.replace("\u0000", "")?.ifBlank { null }) }
        }
        .takeIf { answers -> answers.any { it.selected.isNotEmpty() || it.custom != null } }

    fun blankAnswers() = call.questions.map { Answer(it.id, emptyList()) }

    fun closedIn(snapshot: Snapshot) = snapshot.session.id == chatId &&
        snapshot.activity != Snapshot.Activity.UNKNOWN &&
        snapshot.pendingQuestions.none { it.callId == call.callId }

    private fun answerTo(question: Question) = filled[question.id] ?: Answer(question.id, emptyList())

    private fun filling(answer: Answer) = copy(filled = filled + (answer.id to answer))
}
