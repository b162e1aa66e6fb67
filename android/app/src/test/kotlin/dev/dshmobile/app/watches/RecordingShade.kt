package dev.dshmobile.app.watches

class RecordingShade(private val nowMs: () -> Long) : Shade {
    val posts = mutableListOf<Alert>()
    val postsAtMs = mutableListOf<Long>()
    val showing = mutableMapOf<String, Alert.Kind>()
    val stops = mutableListOf<Stop>()

    override var allowed = true
    override var channelBlocked = false

    override fun post(alert: Alert): Boolean {
        posts += alert
        postsAtMs += nowMs()
        showing[alert.chatId] = alert.kind
        return true
    }

    override fun post(stop: Stop) = stops.plusAssign(stop)

    override fun withdrawAlert(chatId: String) = showing.minusAssign(chatId)

    override fun withdrawStop(chatId: String) {
        stops.removeAll { it.chatId == chatId }
    }

    override fun withdrawQuestions() {
        showing.values.removeAll { it == Alert.Kind.QUESTION }
    }

    fun reasons() = stops.map { stop -> stop.reason to stop.watches.map { it.chatId } }

    override fun clear() = showing.clear()
}
