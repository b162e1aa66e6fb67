package dev.dshmobile.runtime.components

import android.app.Activity
import android.app.Instrumentation
import android.app.Instrumentation.ActivityResult
import android.content.Context
import android.content.Intent
import android.content.IntentSender
import android.os.Bundle
import android.os.Handler
import android.os.IBinder
import android.os.Looper
import dev.dshmobile.runtime.link.SystemLink
import dev.dshmobile.runtime.link.toJson
import org.robolectric.Shadows.shadowOf
import org.robolectric.annotation.Implementation
import org.robolectric.annotation.Implements
import org.robolectric.annotation.RealObject
import org.robolectric.fakes.RoboIntentSender
import org.robolectric.shadows.ShadowContextThemeWrapper
import org.robolectric.shadows.ShadowInstrumentation

/** Takes the place of Robolectric's shadow, so that Android's own code brings most things to [ActivityCalls]. */
@Implements(Activity::class)
open class PhoneActivity : ShadowContextThemeWrapper() {
    @RealObject
    private lateinit var activity: Activity

    @Implementation
    fun recreate() {
        Handler(Looper.getMainLooper()).post { Activities.recreate(activity) }
    }

    @Implementation
    fun shouldShowRequestPermissionRationale(permission: String): Boolean =
        SystemLink.call("was_denied_once", "permission" to permission) == true

    @Implementation
    fun startIntentSenderForResult(
        sender: IntentSender,
        requestCode: Int,
        fillIn: Intent?,
        mask: Int,
        values: Int,
        flags: Int,
        options: Bundle?,
    ) {
        val pending = shadowOf((sender as RoboIntentSender).pendingIntent)
        if (pending.isActivity) {
            activity.startActivityForResult(pending.savedIntent, requestCode)
        } else {
            sender.sendIntent(activity, 0, fillIn, null, null)
        }
    }
}

/** Every way to start an activity ends here, permission requests included. */
@Implements(Instrumentation::class)
open class PhoneInstrumentation : ShadowInstrumentation() {
    @Implementation
    override fun execStartActivity(
        context: Context?,
        thread: IBinder?,
        token: IBinder?,
        target: Activity?,
        intent: Intent,
        requestCode: Int,
        options: Bundle?,
    ): ActivityResult? = start(token, null, intent, requestCode)

    @Implementation
    override fun execStartActivity(
        context: Context?,
        thread: IBinder?,
        token: IBinder?,
        target: String?,
        intent: Intent,
        requestCode: Int,
        options: Bundle?,
    ): ActivityResult? = start(token, target, intent, requestCode)

    private fun start(caller: IBinder?, who: String?, intent: Intent, requestCode: Int): ActivityResult? {
        SystemLink.call(
            "start_activity",
            "intent" to intent.toJson(),
            "token" to caller.number,
            "who" to who,
            "request_code" to requestCode,
        )
        return null
    }
}
