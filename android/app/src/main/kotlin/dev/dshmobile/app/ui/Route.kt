package dev.dshmobile.app.ui

private const val CHAT_PREFIX = "chat:"

/** Where the user is. Back always leads [Home]: the chat list, or pairing while there is no computer. */
sealed class Route(val saved: String) {
    data object Home : Route("home")

    data object Scanner : Route("scanner")

    data object Settings : Route("settings")

    data class Chat(val chatId: String) : Route(CHAT_PREFIX + chatId)

    companion object {
        fun parse(saved: String?): Route = when {
            saved == Settings.saved -> Settings
            saved?.startsWith(CHAT_PREFIX) == true -> Chat(saved.removePrefix(CHAT_PREFIX))
            else -> Home
        }
    }
}
