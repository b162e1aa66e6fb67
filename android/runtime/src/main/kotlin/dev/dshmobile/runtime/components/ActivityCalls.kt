package dev.dshmobile.runtime.components

import android.app.Activity
import android.app.IActivityClientController
import android.app.IRequestFinishCallback
import android.content.ComponentName
import android.content.Intent
import android.os.IBinder
import dev.dshmobile.runtime.link.SystemLink
import dev.dshmobile.runtime.link.toJson
import dev.dshmobile.runtime.process.notModelled

/** What Android's own `Activity` asks of the system. The calls left out concern transitions and the recent apps. */
class ActivityCalls : IActivityClientController.Default() {
    override fun finishActivity(token: IBinder?, code: Int, data: Intent?, finishTask: Int): Boolean {
        if (finishTask == Activity.FINISH_TASK_WITH_ACTIVITY && ask("is_task_root", token) == true) {
            ask("finish_task", token)
        } else {
            ask("finish_activity", token, "result_code" to code, "intent" to data?.toJson())
        }
        return true
    }

    override fun finishActivityAffinity(token: IBinder?): Boolean = true.also { ask("finish_affinity", token) }

    override fun finishSubActivity(token: IBinder?, who: String?, requestCode: Int) {
        ask("finish_started", token, "who" to who, "request_code" to requestCode)
    }

    override fun onBackPressed(token: IBinder?, callback: IRequestFinishCallback) {
        if (ask("leave_by_back", token) != true) callback.requestFinish()
    }

    override fun moveActivityTaskToBack(token: IBinder?, nonRoot: Boolean): Boolean =
        ask("move_task_to_back", token, "non_root" to nonRoot) == true

    override fun shouldUpRecreateTask(token: IBinder?, affinity: String?): Boolean =
        ask("task_affinity", token) != affinity

    override fun navigateUpTo(token: IBinder?, parent: Intent, type: String?, code: Int, data: Intent?): Boolean =
        ask("navigate_up", token, "parent" to parent.toJson()) == true

    override fun getTaskForActivity(token: IBinder?, onlyRoot: Boolean): Int =
        if (onlyRoot && ask("is_task_root", token) != true) -1 else ask("task_id", token) as Int? ?: -1

    override fun getCallingActivity(token: IBinder?): ComponentName? =
        (ask("calling_activity", token) as String?)?.let(ComponentName::unflattenFromString)

    override fun getCallingPackage(token: IBinder?): String? = getCallingActivity(token)?.packageName

    override fun setRequestedOrientation(token: IBinder?, orientation: Int) {
        ask("request_orientation", token, "orientation" to orientation)
    }

    override fun getRequestedOrientation(token: IBinder?): Int = ask("requested_orientation", token) as Int? ?: -1

    override fun startLockTaskModeByToken(token: IBinder?) = throw notModelled("pinning the screen")

    private fun ask(call: String, token: IBinder?, vararg arguments: Pair<String, Any?>): Any? =
        token.number?.let { SystemLink.call(call, "token" to it, *arguments) }
}
