package dev.dshmobile.app.chats

import dev.dshmobile.app.api.Command
import dev.dshmobile.app.api.Features
import dev.dshmobile.app.api.Session
import dev.dshmobile.app.api.Snapshot
import dev.dshmobile.app.commands.Unresolved

/** What the chat screen shows, and what it lets the user do. */
data class ChatState(
    val chatId: String,
    val catalog: Catalog?,
    val snapshot: Snapshot?,
    val unresolved: Unresolved?,
    private val allEchoes: List<Echo>,
    private val sheets: List<AnswerSheet>,
) {
    val echoes: List<Echo> = allEchoes.filter { it.command.chatId == chatId }
    val session: Session? = snapshot?.session ?: catalog?.sessions?.find { it.id == chatId }
    val busy: Boolean = snapshot?.busy == true
    val writable: Boolean = session?.canExecute == true
    val canCommand: Boolean = writable && unresolved == null
    val canSend: Boolean = canCommand && offers(Features::textPrompt) && !echoes.blockSending()

    private val sending = unresolved?.takeIf { it.phase == Unresolved.Phase.SENDING }?.command

    /** This chat's commands that are on their way, or accepted and not yet visible. */
    val underWay: List<Command> = echoes.map { it.command } +
        listOfNotNull(sending?.takeIf { it.chatId == chatId })

    val stopping: Boolean = underWay.any { it is Command.Stop }

    /** Answers that the user had begun when their question closed. */
    val unsentAnswers: List<AnswerSheet> = sheets.filter { sheet ->
        val inFlight = (unresolved?.command as? Command.Reply)?.callId == sheet.call.callId
        snapshot != null && sheet.closedIn(snapshot) && sheet.answers() != null && !inFlight
    }

    fun offers(feature: (Features) -> Boolean) = catalog?.host?.capabilities?.let(feature) == true
}
