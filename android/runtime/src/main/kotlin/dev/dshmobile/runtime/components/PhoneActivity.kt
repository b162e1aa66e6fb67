package dev.dshmobile.runtime.components

import android.app.Activity
import android.app.Instrumentation
import android.app.Instrumentation.ActivityResult
import android.content.Context
import android.content.Intent
import android.os.Bundle
import android.os.Handler
import android.os.IBinder
import android.os.Looper
import dev.dshmobile.runtime.link.SystemLink
import dev.dshmobile.runtime.link.toJson
import org.robolectric.annotation.Implementation
import org.robolectric.annotation.Implements
import org.robolectric.shadows.ShadowActivity
import org.robolectric.shadows.ShadowInstrumentation

/** Tells the system when an activity wants to leave the screen. */
@Implements(Activity::class)
open class PhoneActivity : ShadowActivity() {
    private val token get() = Activities.tokenOf(realActivity)

    @Implementation
    override fun finish() {
        super.finish()
        SystemLink.tell(
            "finish_activity",
            "token" to token,
            "result_code" to resultCode,
            "intent" to resultIntent?.toJson(),
        )
    }

    @Implementation
    override fun moveTaskToBack(nonRoot: Boolean): Boolean {
        SystemLink.tell("move_task_to_back")
        return true
    }

    @Implementation
    override fun onBackPressed() = onBackInvoked()

    @Implementation
    protected fun onBackInvoked() {
        if (SystemLink.call("leave_by_back", "token" to token) != true) realActivity.finish()
    }

    @Implementation
    override fun recreate() {
        Handler(Looper.getMainLooper()).post { Activities.recreate(realActivity) }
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
    ): ActivityResult? = start(target, null, intent, requestCode)

    @Implementation
    override fun execStartActivity(
        context: Context?,
        thread: IBinder?,
        token: IBinder?,
        target: String?,
        intent: Intent,
        requestCode: Int,
        options: Bundle?,
    ): ActivityResult? = start(context as? Activity, target, intent, requestCode)

    private fun start(caller: Activity?, who: String?, intent: Intent, requestCode: Int): ActivityResult? {
        SystemLink.call(
            "start_activity",
            "intent" to intent.toJson(),
            "token" to Activities.tokenOf(caller),
            "who" to who,
            "request_code" to requestCode,
        )
        return null
    }
}
