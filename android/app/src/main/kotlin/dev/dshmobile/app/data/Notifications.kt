package dev.dshmobile.app.data

import android.annotation.TargetApi
import android.app.Notification
import android.app.NotificationChannel
import android.app.NotificationManager
import android.app.NotificationManager.IMPORTANCE_HIGH
import android.app.NotificationManager.IMPORTANCE_MIN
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

const val EXTRA_DEVICE = "notificationDevice"
const val EXTRA_CHAT = "notificationChat"

internal const val ONGOING_ID = 1

private const val ALERT_ID = 2

private enum class Channel(val id: String, val label: Int, val importance: Int) {
    TASKS("phone_task_watch_v1", R.string.channel_tasks, IMPORTANCE_MIN),
    ANSWERS("answers_alert_v2", R.string.channel_answers, IMPORTANCE_HIGH),
    ATTENTION("attention_alert_v2", R.string.channel_attention, IMPORTANCE_HIGH),
}

/** What the app's notifications look like. */
internal class Notifications(private val context: Context) {
    fun ongoing(): Notification {
        val card =
            builder(Channel.TASKS, R.string.ongoing_title)
                .setContentText(context.getString(R.string.ongoing_text))
                .setContentIntent(opening(Intent(context, MainActivity::class.java)))
                .setOngoing(true)
                .setOnlyAlertOnce(true)
                .setShowWhen(false)
        if (Build.VERSION.SDK_INT >= 31) card.showAtOnce()
        return card.build()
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
        return builder(channel, title)
            .setContentText(text(alert))
            .setContentIntent(opening(chatIntent(deviceId, alert.chatId)))
            .setAutoCancel(true)
            .setOnlyAlertOnce(alert.attempted)
            .setShowWhen(true)
            .setVisibility(Notification.VISIBILITY_PRIVATE)
            .setPublicVersion(builder(channel, title).build())
            .build()
    }

    private fun text(alert: Alert): String {
        val chat = alert.chatTitle.ifBlank { context.getString(R.string.untitled_chat) }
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

    override fun post(alert: Alert) = unlessAndroidRefuses {
        manager.notify(tag(alert.chatId), ALERT_ID, Notifications(context).alert(alert, deviceId))
    }

    override fun withdraw(chatId: String) = manager.cancel(tag(chatId), ALERT_ID)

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
