package dev.dshmobile.app.chats

import dev.dshmobile.app.api.PendingQuestion
import dev.dshmobile.app.api.Snapshot
import dev.dshmobile.app.storage.WriteBehind
import kotlinx.coroutines.flow.StateFlow

/** The answers that the user has begun. One whose question closed without it stays until the user discards it. */
class AnswerSheets(private val sheets: WriteBehind<List<AnswerSheet>>) {
    val all: StateFlow<List<AnswerSheet>> = sheets.state

    fun of(chatId: String, call: PendingQuestion) =
        sheets.value.find { it.chatId == chatId && it.call == call } ?: AnswerSheet(chatId, call)

    fun keep(sheet: AnswerSheet) = sheets.update { it.without(sheet.chatId, sheet.call.callId) + sheet }

    fun discard(chatId: String, callId: String) = sheets.update { it.without(chatId, callId) }

    suspend fun sent(chatId: String, callId: String) {
        discard(chatId, callId)
        sheets.flush()
    }

    /** Forgets the sheets of closed questions that hold nothing, or just what the agent was told. */
    fun observe(snapshot: Snapshot) = sheets.update { all ->
        all.filterNot { sheet ->
            val given = snapshot.resolvedQuestions.find { it.callId == sheet.call.callId }?.answers
            sheet.closedIn(snapshot) && sheet.answers().let { it == null || it == given }
        }
    }

    suspend fun clear() = sheets.reset(emptyList())

    private fun List<AnswerSheet>.without(chatId: String, callId: String) =
        filterNot { it.chatId == chatId && it.call.callId == callId }
}
