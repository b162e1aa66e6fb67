package dev.dshmobile.app.chats

import dev.dshmobile.app.storage.WriteBehind
import kotlinx.coroutines.flow.StateFlow

/** Unsent text by chat. A draft is only ever sent by the user. */
class Drafts(private val typed: WriteBehind<Map<String, String>>) {
    val byChat: StateFlow<Map<String, String>> = typed.state

    operator fun get(chatId: String) = typed.value[chatId].orEmpty()

    operator fun set(chatId: String, text: String) =
        typed.update { if (text.isEmpty()) it - chatId else it + (chatId to text) }

    /** Keeps whatever the user has typed since. */
    suspend fun sent(chatId: String, text: String) {
        if (this[chatId] == text) this[chatId] = ""
        flush()
    }

    suspend fun flush() = typed.flush()

    suspend fun clear() = typed.reset(emptyMap())
}
