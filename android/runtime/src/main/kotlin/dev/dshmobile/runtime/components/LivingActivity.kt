package dev.dshmobile.runtime.components

import android.app.Activity
import android.app.ActivityThread
import android.content.Intent
import android.content.pm.ActivityInfo
import android.content.res.Configuration
import android.os.Bundle
import android.os.IBinder
import android.view.View
import android.view.WindowManager
import android.view.WindowManagerGlobal
import dev.dshmobile.runtime.link.stringOrNull
import dev.dshmobile.runtime.link.toIntent
import dev.dshmobile.runtime.process.Binding
import dev.dshmobile.runtime.screen.Display
import org.json.JSONObject
import org.robolectric.RuntimeEnvironment
import org.robolectric.shadow.api.Shadow
import org.robolectric.shadows.ActivityReflector
import org.robolectric.shadows.ShadowViewRootImpl
import org.robolectric.util.ReflectionHelpers.getField
import org.robolectric.util.reflector.Reflector.reflector

enum class Stage { DESTROYED, STOPPED, PAUSED, RESUMED }

/** Walks one activity through the callbacks between its stages, in Android's order. */
class LivingActivity(
    private val token: IBinder,
    intent: Intent,
    private val info: ActivityInfo,
    private val onSaved: Activity.(Bundle) -> Unit,
) {
    private val thread = ActivityThread.currentActivityThread()
    private val instrumentation = thread.instrumentation
    private val windows = WindowManagerGlobal.getInstance()
    private var stage = Stage.DESTROYED
    private var saved: Bundle? = null
    private var everStarted = false
    private var hiddenWindows = emptyList<View>()

    var activity: Activity = build(intent, retained = null)
        private set

    private val internals get() = reflector(ActivityReflector::class.java, activity)

    /** Whether its theme lets the activity below it show. */
    val translucent: Boolean
        get() = activity.obtainStyledAttributes(SEE_THROUGH).use { it.getBoolean(0, false) || it.getBoolean(1, false) }

    fun createOnce(state: Bundle?) {
        if (stage != Stage.DESTROYED) return
        saved = state
        instrumentation.callActivityOnCreate(activity, state)
        stage = Stage.STOPPED
    }

    fun moveTo(target: Stage, deliveries: List<JSONObject> = emptyList()) {
        if (stage == Stage.RESUMED && (target < stage || deliveries.isNotEmpty())) pause()
        if (stage == Stage.STOPPED && target > stage && !activity.isFinishing) start()
        deliveries.forEach(::deliver)
        if (stage == Stage.PAUSED && target > stage && !activity.isFinishing) resume()
        if (stage >= Stage.PAUSED && target >= Stage.PAUSED && !activity.isFinishing) show()
        if (stage == Stage.PAUSED && target < stage) stop(save = target != Stage.DESTROYED)
        if (target == Stage.DESTROYED) destroy()
    }

    fun windowAdded(window: View) {
        if (stage != Stage.STOPPED || !everStarted) return
        window.visibility = View.INVISIBLE
        hiddenWindows += window
    }

    fun reconfigure(configuration: Configuration, changes: Int) {
        if (changes and info.configChanges.inv() != 0) return recreate()
        activity.onConfigurationChanged(configuration)
        Display.resize(activity.window.decorView)
    }

    fun recreate() {
        if (activity.isFinishing) return
        val target = stage
        internals.setChangingConfigurations(true)
        moveTo(Stage.STOPPED)
        val retained = internals.retainNonConfigurationInstances()
        destroy()
        activity = build(activity.intent, retained)
        createOnce(saved)
        moveTo(target)
    }

    private fun build(intent: Intent, retained: Any?): Activity {
        val made = Binding.factory.instantiateActivity(Binding.classes, info.targetActivity ?: info.name, intent)
        val application = RuntimeEnvironment.getApplication()
        val title = info.loadLabel(application.packageManager)
        reflector(ActivityReflector::class.java, made)
            .callAttach(
                made,
                contextFor(
                    made,
                ),
                thread, instrumentation, application, intent, info, token, title, retained,
            )
        if (info.themeResource != 0) made.setTheme(info.themeResource)
        return made
    }

    private fun start() {
        if (everStarted) {
            internals.performRestart(true)
        } else {
            internals.performStart("start")
            saved?.let { instrumentation.callActivityOnRestoreInstanceState(activity, it) }
            instrumentation.callActivityOnPostCreate(activity, saved)
        }
        everStarted = true
        stage = Stage.PAUSED
    }

    private fun resume() {
        internals.performResume(true, "resume")
        internals.performTopResumedActivityChanged(true, "resume")
        stage = Stage.RESUMED
    }

    private fun show() {
        if (activity.isChild) return
        if (!internals.windowAdded) {
            internals.setDecor(activity.window.decorView)
            activity.window.attributes.type = WindowManager.LayoutParams.TYPE_BASE_APPLICATION
            // A dialog that it opened meanwhile belongs above it.
            val early = windows.getRootViews(token).map { it.view }
            internals.makeVisible()
            early.forEach(::raiseWindow)
        }
        hiddenWindows.forEach { it.visibility = View.VISIBLE }
        hiddenWindows = emptyList()
        focus(stage == Stage.RESUMED)
    }

    private fun pause() {
        internals.performTopResumedActivityChanged(false, "pause")
        focus(false)
        instrumentation.callActivityOnPause(activity)
        stage = Stage.PAUSED
    }

    private fun stop(save: Boolean) {
        hiddenWindows = windows.getRootViews(token).map { it.view }.filter { it.visibility == View.VISIBLE }
        hiddenWindows.forEach { it.visibility = View.INVISIBLE }
        internals.performStop(true, "stop")
        stage = Stage.STOPPED
        if (!save) return
        val state = Bundle().also { instrumentation.callActivityOnSaveInstanceState(activity, it) }
        saved = state
        activity.onSaved(state)
    }

    private fun destroy() {
        instrumentation.callActivityOnDestroy(activity)
        activity.window.closeAllPanels()
        if (internals.windowAdded) {
            val decor = activity.window.decorView
            decor.windowToken?.let { windows.closeAll(it, info.name, "Activity") }
            activity.windowManager.removeViewImmediate(decor)
        }
        windows.closeAll(token, info.name, "Activity")
        thread.forgetActivity(token)
        activity.releaseContext("Activity")
        everStarted = false
        stage = Stage.DESTROYED
    }

    private fun focus(has: Boolean) {
        if (activity.isChild) return
        val root = activity.window.peekDecorView()?.viewRootImpl ?: return
        Shadow.extract<ShadowViewRootImpl>(root).callWindowFocusChanged(has)
    }

    private fun deliver(delivery: JSONObject) {
        val intent = delivery.optJSONObject("intent")?.toIntent()
        if (delivery.isNull("request_code")) {
            instrumentation.callActivityOnNewIntent(activity, intent!!)
        } else {
            val (request, result) = listOf("request_code", "result_code").map(delivery::getInt)
            internals.dispatchActivityResult(delivery.stringOrNull("who"), request, result, intent, "result")
        }
    }

    private companion object {
        val SEE_THROUGH = intArrayOf(android.R.attr.windowIsFloating, android.R.attr.windowIsTranslucent)
    }
}

/** The order of the process's list of windows is their order on the screen. */
private fun raiseWindow(window: View) {
    val all = WindowManagerGlobal.getInstance()
    val index = all.windowViews.indexOf(window)
    for (name in listOf("mViews", "mRoots", "mParams")) {
        getField<MutableList<Any>>(all, name).apply { add(removeAt(index)) }
    }
}

private fun ActivityThread.forgetActivity(token: IBinder) =
    getField<MutableMap<IBinder, *>>(this, "mActivities").remove(token)
