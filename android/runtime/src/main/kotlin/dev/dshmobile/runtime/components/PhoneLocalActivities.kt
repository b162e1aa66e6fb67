package dev.dshmobile.runtime.components

import android.app.Activity
import android.content.Intent
import android.content.pm.PackageManager
import android.os.Binder
import android.view.Window
import org.robolectric.annotation.Implementation
import org.robolectric.annotation.Implements
import org.robolectric.annotation.RealObject
import org.robolectric.util.ReflectionHelpers.getField
import org.robolectric.util.ReflectionHelpers.setField

/** The activities inside an `ActivityGroup`, such as tabs. The system knows only of the group. */
@Implements(className = "android.app.LocalActivityManager")
class PhoneLocalActivities {
    @RealObject
    private lateinit var manager: Any

    private val children = HashMap<String?, LivingActivity>()
    private var current: LivingActivity? = null
    private var stage = Stage.STOPPED

    @Implementation
    fun startActivity(id: String?, intent: Intent): Window {
        if (intent.flags and Intent.FLAG_ACTIVITY_CLEAR_TOP != 0) children.remove(id)?.moveTo(Stage.DESTROYED)
        val child = children.getOrPut(id) { create(intent) }
        current?.takeIf { it !== child && it in children.values }?.moveTo(minOf(stage, Stage.PAUSED))
        current = child.apply { moveTo(stage) }
        return child.activity.window
    }

    @Implementation
    fun getCurrentActivity(): Activity? = current?.activity

    @Implementation
    fun getActivity(id: String?): Activity? = children[id]?.activity

    @Implementation
    fun dispatchResume() = follow(Stage.RESUMED)

    @Implementation
    fun dispatchPause(finishing: Boolean) = follow(Stage.PAUSED)

    @Implementation
    fun dispatchStop() = follow(Stage.STOPPED)

    @Implementation
    fun dispatchDestroy(finishing: Boolean) = follow(Stage.DESTROYED)

    private fun follow(group: Stage) {
        stage = group
        children.values.forEach { it.moveTo(if (it === current) group else minOf(group, Stage.PAUSED)) }
    }

    private fun create(intent: Intent): LivingActivity {
        val parent = getField<Activity>(manager, "mParent")
        val info = parent.packageManager.getActivityInfo(intent.component!!, PackageManager.GET_META_DATA)
        return LivingActivity(Binder(), intent, info) {}.apply {
            setField(activity, "mParent", parent)
            activity.window.setContainer(parent.window)
            createOnce(null)
        }
    }
}
