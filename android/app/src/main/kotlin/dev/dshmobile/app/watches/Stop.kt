package dev.dshmobile.app.watches

/** Word that the app no longer waits for these tasks, although it has not heard how they end. */
data class Stop(val reason: Reason, val watches: List<Watch>) {
    enum class Reason { REVOKED, CHAT_GONE, UNSUPPORTED, NOT_SENT, TOO_MANY, EXPIRED, DAMAGED, STORAGE_FULL }

    /** Null if it concerns several chats, or if the record that named them is lost. */
    val chatId: String? get() = watches.map { it.chatId }.distinct().singleOrNull()
}
