package dev.dshmobile.runtime.notifications

import android.app.Notification
import android.content.Context
import dev.dshmobile.runtime.link.json
import dev.dshmobile.runtime.link.stringOrNull
import dev.dshmobile.runtime.link.toJson
import org.json.JSONObject

fun Notification.toJson(tag: String?, id: Int): JSONObject {
    requireNotNull(smallIcon) { "Invalid notification (no valid small icon): $this" }
    return json(
        "tag" to tag,
        "id" to id,
        "channel" to channelId,
        "flags" to flags,
        "visibility" to visibility,
        "title" to text(Notification.EXTRA_TITLE),
        "text" to text(Notification.EXTRA_TEXT),
        "big_text" to text(Notification.EXTRA_BIG_TEXT),
        "sub_text" to text(Notification.EXTRA_SUB_TEXT),
        "public_title" to publicVersion?.text(Notification.EXTRA_TITLE),
        "public_text" to publicVersion?.text(Notification.EXTRA_TEXT),
        "on_tap" to contentIntent?.toJson(),
        "on_dismiss" to deleteIntent?.toJson(),
    )
}

fun JSONObject.toNotification(context: Context): Notification = Notification.Builder(context, stringOrNull("channel"))
    .setContentTitle(stringOrNull("title"))
    .setContentText(stringOrNull("text"))
    .setVisibility(getInt("visibility"))
    .build()
    .also { it.flags = getInt("flags") }

private fun Notification.text(name: String): String? = extras.getCharSequence(name)?.toString()
