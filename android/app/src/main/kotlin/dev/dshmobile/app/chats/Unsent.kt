package dev.dshmobile.app.chats

import dev.dshmobile.app.api.Command
import dev.dshmobile.app.attachments.AttachmentStore
import dev.dshmobile.app.attachments.Origins
import dev.dshmobile.app.attachments.StoredAttachment
import dev.dshmobile.app.storage.Vault
import dev.dshmobile.app.storage.WriteBehind
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.merge
import kotlinx.serialization.KSerializer
import kotlinx.serialization.builtins.ListSerializer
import kotlinx.serialization.builtins.MapSerializer
import kotlinx.serialization.builtins.serializer
import java.io.File

/** All that the user has prepared in chats. It outlives the process and a lost pairing, but not [clear]. */
class Unsent(private val vault: Vault, copies: File, origins: Origins, private val scope: CoroutineScope) {
    val drafts = Drafts(byChat("drafts", String.serializer()))
    val titles = Drafts(byChat("titles", String.serializer()))
    val attachments =
        AttachmentStore(byChat("attachments", ListSerializer(StoredAttachment.serializer())), copies, origins)
    val answers =
        AnswerSheets(WriteBehind(vault.open("answers", ListSerializer(AnswerSheet.serializer()), emptyList()), scope))

    val changes: Flow<*> = merge(drafts.byChat, titles.byChat, attachments.byChat, answers.all)

    val chatIds: Set<String>
        get() = drafts.byChat.value.keys + titles.byChat.value.keys + attachments.byChat.value.keys +
            answers.all.value.filter { it.answers() != null }.map { it.chatId }

    /** The computer has taken [command]. A message's attachments are left to their tray. */
    suspend fun sent(command: Command) = when (command) {
        is Command.Send -> drafts.sent(command.chatId, command.text)
        is Command.Rename -> titles.sent(command.chatId, command.title)
        is Command.Reply -> answers.sent(command.chatId, command.callId)
        else -> Unit
    }

    suspend fun clear() {
        drafts.clear()
        titles.clear()
        attachments.clear()
        answers.clear()
    }

    private fun <T> byChat(name: String, serializer: KSerializer<T>) =
        WriteBehind(vault.open(name, MapSerializer(String.serializer(), serializer), emptyMap()), scope)
}
