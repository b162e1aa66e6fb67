package dev.dshmobile.app.watches

/** The phone's notifications. Each chat has one slot, so a later alert replaces an earlier one. */
interface Shade {
    val allowed: Boolean

    /** False if Android would not take it. */
    fun post(alert: Alert): Boolean

    fun withdraw(chatId: String)

    fun clear()
}
