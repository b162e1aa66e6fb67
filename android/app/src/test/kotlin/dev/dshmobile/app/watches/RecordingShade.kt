package dev.dshmobile.app.watches

class RecordingShade(private val nowMs: () -> Long) : Shade {
    val posts = mutableListOf<Alert>()
    val postsAtMs = mutableListOf<Long>()
    val showing = mutableMapOf<String, Alert.Kind>()

    override var allowed = true

    override fun post(alert: Alert): Boolean {
        posts += alert
        postsAtMs += nowMs()
        showing[alert.chatId] = alert.kind
        return true
    }

    override fun withdraw(chatId: String) = showing.minusAssign(chatId)

    override fun clear() = showing.clear()
}
