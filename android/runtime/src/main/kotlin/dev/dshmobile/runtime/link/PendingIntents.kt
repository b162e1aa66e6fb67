package dev.dshmobile.runtime.link

import android.app.PendingIntent
import android.content.Context
import android.content.Intent
import android.os.Bundle
import android.os.Handler
import org.json.JSONObject
import org.robolectric.RuntimeEnvironment
import org.robolectric.Shadows.shadowOf
import org.robolectric.annotation.Implementation
import org.robolectric.annotation.Implements
import org.robolectric.annotation.RealObject
import org.robolectric.shadows.ShadowPendingIntent

fun PendingIntent.toJson(): JSONObject = shadowOf(this).let {
    val kind = when {
        it.isActivity -> "activity"
        it.isBroadcast -> "broadcast"
        it.isForegroundService -> "foreground_service"
        else -> "service"
    }
    json("kind" to kind, "request_code" to it.requestCode, "flags" to it.flags, "intent" to it.savedIntent.toJson())
}

/** Makes again what an earlier process left with the system, so that `FLAG_NO_CREATE` finds it. */
fun restorePendingIntent(pending: JSONObject) {
    val context = RuntimeEnvironment.getApplication()
    val code = pending.getInt("request_code")
    val intent = pending.getJSONObject("intent").toIntent()
    val flags = pending.getInt("flags")
    when (pending.getString("kind")) {
        "activity" -> PendingIntent.getActivity(context, code, intent, flags)
        "broadcast" -> PendingIntent.getBroadcast(context, code, intent, flags)
        "foreground_service" -> PendingIntent.getForegroundService(context, code, intent, flags)
        else -> PendingIntent.getService(context, code, intent, flags)
    }
}

@Implements(PendingIntent::class)
open class PhonePendingIntent : ShadowPendingIntent() {
    @RealObject
    private lateinit var pending: PendingIntent

    @Implementation
    override fun cancel() {
        SystemLink.call("cancel_alarm", "target" to pending.toJson())
        super.cancel()
    }

    /** Robolectric would keep a broadcast to itself. */
    @Implementation
    override fun send(
        context: Context?,
        code: Int,
        fillIn: Intent?,
        onFinished: PendingIntent.OnFinished?,
        handler: Handler?,
        permission: String?,
        options: Bundle?,
    ) {
        super.send(context ?: savedContext, code, fillIn, onFinished, handler, permission, options)
        if (!pending.isBroadcast) return
        val intent = Intent(savedIntent)
        if (fillIn != null && !pending.isImmutable) intent.fillIn(fillIn, flags)
        RuntimeEnvironment.getApplication().sendBroadcast(intent, permission)
    }
}
