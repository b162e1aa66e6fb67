package dev.dshmobile.app.watches

/** The phone's notifications. Each chat has one slot for alerts, so a later one replaces an earlier one. */
interface Shade {
    val allowed: Boolean

    /** The user has blocked one of the channels that alerts go to. */
    val channelBlocked: Boolean

    /** False if Android would not take it. */
    fun post(alert: Alert): Boolean

    /** Posting the same one again replaces it quietly. */
    fun post(stop: Stop)

    fun withdrawAlert(chatId: String)

    fun withdrawStop(chatId: String)

    /** Of every chat, for when the app no longer knows which ones asked. */
    fun withdrawQuestions()

    fun clear()
}
