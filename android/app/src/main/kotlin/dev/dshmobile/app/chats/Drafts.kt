package dev.dshmobile.app.chats

import dev.dshmobile.app.storage.Store
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Job
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.StateFlow
import kotlinx.coroutines.launch

private const val SAVE_DELAY_MS = 300L

/** Unsent text by chat. A draft is only ever sent by the user. */
class Drafts(private val stored: Store<Map<String, String>>, private val scope: CoroutineScope) {
    private val typed = MutableStateFlow(stored.value)
    private var saving: Job? = null

    val byChat: StateFlow<Map<String, String>> = typed

    operator fun get(chatId: String) = typed.value[chatId].orEmpty()

    operator fun set(chatId: String, text: String) {
        typed.value = if (text.isEmpty()) typed.value - chatId else typed.value + (chatId to text)
        if (saving != null) return
        saving =
            scope.launch {
                delay(SAVE_DELAY_MS)
                saving = null
                flush()
            }
    }

    /** Keeps whatever the user has typed since. */
    suspend fun sent(chatId: String, text: String) {
        if (this[chatId] == text) typed.value -= chatId
        flush()
    }

    suspend fun flush() = stored.update { typed.value }

    suspend fun clear() {
        typed.value = emptyMap()
        flush()
    }
}
