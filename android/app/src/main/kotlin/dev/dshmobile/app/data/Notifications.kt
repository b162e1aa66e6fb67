package dev.dshmobile.app.data

import android.annotation.TargetApi
import android.app.Notification
import android.app.NotificationChannel
import android.app.NotificationManager
import android.app.NotificationManager.IMPORTANCE_HIGH
import android.app.NotificationManager.IMPORTANCE_MIN
import android.app.NotificationManager.IMPORTANCE_NONE
import android.app.PendingIntent
import android.content.Context
import android.content.Intent
import android.net.Uri
import android.os.Build
import android.util.Log
import dev.dshmobile.app.MainActivity
import dev.dshmobile.app.R
import dev.dshmobile.app.watches.Alert
import dev.dshmobile.app.watches.Shade
import dev.dshmobile.app.watches.Stop

const val EXTRA_DEVICE = "notificationDevice"
const val EXTRA_CHAT = "notificationChat"

internal const val ONGOING_ID = 1

private const val ALERT_ID = 2
private const val STOP_ID = 3

private enum class Channel(val id: String, val label: Int, val importance: Int) {
    TASKS("phone_task_watch_v1", R.string.channel_tasks, IMPORTANCE_MIN),
    ANSWERS("answers_alert_v2", R.string.channel_answers, IMPORTANCE_HIGH),
    ATTENTION("attention_alert_v2", R.string.channel_attention, IMPORTANCE_HIGH),
}

/** What the service's card says. */
internal enum class Card(val title: Int, val text: Int) {
    WAITING(R.string.ongoing_title, R.string.ongoing_text),
    UNREACHABLE(R.string.ongoing_title, R.string.ongoing_unreachable),
    SENDING(R.string.sending_title, R.string.sending_text),
}

/** What the app's notifications look like. */
internal class Notifications(private val context: Context) {
    fun ongoing(card: Card): Notification {
        val built =
            builder(Channel.TASKS, card.title)
                .setContentText(context.getString(card.text))
                .setContentIntent(opening(Intent(context, MainActivity::class.java)))
                .setOngoing(true)
                .setOnlyAlertOnce(true)
                .setShowWhen(false)
        // Most transfers are over before their card is worth showing.
        if (Build.VERSION.SDK_INT >= 31 && card != Card.SENDING) built.showAtOnce()
        return built.build()
    }

    // Otherwise Android may hold the card back for ten seconds.
    @TargetApi(31)
    private fun Notification.Builder.showAtOnce() {
        setForegroundServiceBehavior(Notification.FOREGROUND_SERVICE_IMMEDIATE)
    }

    fun alert(alert: Alert, deviceId: String): Notification {
        val (channel, title) =
            when (alert.kind) {
                Alert.Kind.ANSWER -> Channel.ANSWERS to R.string.alert_answer
                Alert.Kind.ERROR -> Channel.ANSWERS to R.string.alert_error
                Alert.Kind.QUESTION -> Channel.ATTENTION to R.string.alert_question
            }
        return privateCard(channel, title, text(alert), chatIntent(deviceId, alert.chatId))
            .setOnlyAlertOnce(alert.attempted)
            .build()
    }

    fun stop(stop: Stop, deviceId: String): Notification {
        val chats = stop.watches.map { chatName(it.chatTitle) }.distinct().joinToString()
        val text = listOf(context.getString(textOf(stop.reason)), chats).filter(String::isNotEmpty).joinToString(" · ")
        val target = stop.chatId?.let { chatIntent(deviceId, it) } ?: Intent(context, MainActivity::class.java)
        return privateCard(Channel.ANSWERS, R.string.stop_watching_title, text, target)
            .setStyle(Notification.BigTextStyle().bigText(text))
            .setOnlyAlertOnce(true)
            .build()
    }

    private fun privateCard(channel: Channel, title: Int, text: String, target: Intent) = builder(channel, title)
        .setContentText(text)
        .setContentIntent(opening(target))
        .setAutoCancel(true)
        .setShowWhen(true)
        .setVisibility(Notification.VISIBILITY_PRIVATE)
        .setPublicVersion(builder(channel, title).build())

    private fun textOf(reason: Stop.Reason) = when (reason) {
        Stop.Reason.REVOKED -> R.string.stop_revoked
        Stop.Reason.CHAT_GONE -> R.string.stop_chat_gone
        Stop.Reason.UNSUPPORTED -> R.string.stop_unsupported
        Stop.Reason.NOT_SENT -> R.string.stop_not_sent
        Stop.Reason.TOO_MANY -> R.string.stop_too_many
        Stop.Reason.EXPIRED -> R.string.stop_expired
        Stop.Reason.DAMAGED -> R.string.stop_damaged
        Stop.Reason.STORAGE_FULL -> R.string.stop_storage_full
    }

    private fun chatName(title: String) = title.ifBlank { context.getString(R.string.untitled_chat) }

    private fun text(alert: Alert): String {
        val chat = chatName(alert.chatTitle)
        if (alert.kind != Alert.Kind.ERROR) return chat
        return "$chat · ${alert.summary.orEmpty().ifBlank { context.getString(R.string.unknown_upstream_error) }}"
    }

    // Creating a channel again only renames it, which keeps it in the phone's language.
    private fun builder(channel: Channel, title: Int): Notification.Builder {
        val settings = NotificationChannel(channel.id, context.getString(channel.label), channel.importance)
        if (channel == Channel.TASKS) settings.setSound(null, null)
        context.getSystemService(NotificationManager::class.java).createNotificationChannel(settings)
        return Notification
            .Builder(context, channel.id)
            .setSmallIcon(R.drawable.ic_notification)
            .setContentTitle(context.getString(title))
    }

    // Android tells pending intents apart by their data, not by their extras.
    private fun chatIntent(deviceId: String, chatId: String) = Intent(context, MainActivity::class.java)
        .setData(Uri.fromParts("dshm-chat", "$deviceId:$chatId", null))
        .putExtra(EXTRA_DEVICE, deviceId)
        .putExtra(EXTRA_CHAT, chatId)

    private fun opening(intent: Intent): PendingIntent {
        intent.addFlags(
            Intent.FLAG_ACTIVITY_NEW_TASK or Intent.FLAG_ACTIVITY_CLEAR_TOP or Intent.FLAG_ACTIVITY_SINGLE_TOP,
        )
        return PendingIntent.getActivity(
            context,
            0,
            intent,
            PendingIntent.FLAG_IMMUTABLE or PendingIntent.FLAG_UPDATE_CURRENT,
        )
    }
}

class SystemShade(private val context: Context, private val deviceId: String) : Shade {
    private val manager = context.getSystemService(NotificationManager::class.java)

    override val allowed: Boolean get() = manager.areNotificationsEnabled()

    override val channelBlocked: Boolean
        get() = (Channel.entries - Channel.TASKS).any {
            manager.getNotificationChannel(it.id)?.importance == IMPORTANCE_NONE
        }

    override fun post(alert: Alert) = unlessAndroidRefuses {
        manager.notify(tag(alert.chatId), ALERT_ID, Notifications(context).alert(alert, deviceId))
    }

    override fun post(stop: Stop) {
        val tag = stop.chatId?.let(::tag) ?: "$deviceId:${stop.reason}"
        unlessAndroidRefuses { manager.notify(tag, STOP_ID, Notifications(context).stop(stop, deviceId)) }
    }

    override fun withdrawAlert(chatId: String) = manager.cancel(tag(chatId), ALERT_ID)

    override fun withdrawStop(chatId: String) = manager.cancel(tag(chatId), STOP_ID)

    override fun withdrawQuestions() = manager.activeNotifications
        .filter { it.notification.channelId == Channel.ATTENTION.id }
        .forEach { manager.cancel(it.tag, it.id) }

    override fun clear() = manager.cancelAll()

    private fun tag(chatId: String) = "$deviceId:phone-chat:$chatId"
}

/** False, with a warning in the log, if Android forbids [action] just now. */
internal fun unlessAndroidRefuses(action: () -> Unit): Boolean {
    val refusal = runCatching(action).exceptionOrNull() ?: return true
    if (refusal !is SecurityException && refusal !is IllegalStateException) throw refusal
    Log.w("NotificationPosting", "Android refused: ${refusal.javaClass.simpleName}")
    return false
}
