package dev.dshmobile.runtime.components

import android.app.Activity
import android.content.Intent
import android.content.res.Configuration
import android.os.Bundle
import android.view.View
import dev.dshmobile.runtime.link.SystemLink
import dev.dshmobile.runtime.link.flatten
import dev.dshmobile.runtime.link.objects
import dev.dshmobile.runtime.link.stringOrNull
import dev.dshmobile.runtime.link.toIntent
import dev.dshmobile.runtime.link.unflatten
import dev.dshmobile.runtime.process.Binding
import dev.dshmobile.runtime.screen.Display
import org.json.JSONObject
import org.robolectric.Robolectric
import org.robolectric.RuntimeEnvironment
import org.robolectric.Shadows.shadowOf
import org.robolectric.android.controller.ActivityController
import org.robolectric.util.ReflectionHelpers

/** The activities that live in this process. The system decides which state each should be in. */
object Activities {
    private val living = LinkedHashMap<Int, LivingActivity>()

    fun move(arguments: JSONObject) {
        val token = arguments.getInt("token")
        val stage = Stage.valueOf(arguments.getString("stage").uppercase())
        val activity = living.getOrPut(token) {
            LivingActivity(token, arguments.getJSONObject("intent").toIntent())
        }
        activity.createOnce(arguments.stringOrNull("saved_state")?.let(::unflatten))
        activity.moveTo(stage, arguments.getJSONArray("deliveries").objects())
        if (stage == Stage.DESTROYED) living.remove(token)
    }

    fun configure(configuration: JSONObject) {
        val current = RuntimeEnvironment.getApplication().resources.configuration
        val before = Configuration(current)
        Display.configure(configuration)
        RuntimeEnvironment.getApplication().onConfigurationChanged(current)
        living.values.forEach { it.reconfigure(current, before.diffPublicOnly(current)) }
    }

    fun recreate(activity: Activity) = living[tokenOf(activity)]?.recreate()

    fun tokenOf(activity: Activity?): Int? = living.entries.find { it.value.activity === activity }?.key
}

enum class Stage { DESTROYED, STOPPED, PAUSED, RESUMED }

/** Walks one activity through the callbacks between its stages, in Android's order. */
private class LivingActivity(private val token: Int, intent: Intent) {
    private var controller = build(intent)
    private var stage = Stage.DESTROYED
    private var saved: Bundle? = null
    private var everStarted = false

    val activity: Activity get() = controller.get()

    fun createOnce(state: Bundle?) {
        if (stage != Stage.DESTROYED) return
        saved = state
        controller.create(state)
        stage = Stage.STOPPED
    }

    fun moveTo(target: Stage, deliveries: List<JSONObject> = emptyList()) {
        if (stage == Stage.RESUMED && (target < stage || deliveries.isNotEmpty())) pause()
        if (stage == Stage.STOPPED && target > stage && !activity.isFinishing) start()
        deliveries.forEach(::deliver)
        if (stage == Stage.PAUSED && target > stage) resume()
        if (stage == Stage.PAUSED && target < stage) stop(save = target != Stage.DESTROYED)
        if (target == Stage.DESTROYED) destroy()
    }

    fun reconfigure(configuration: Configuration, changes: Int) {
        val handled = activity.packageManager.getActivityInfo(activity.componentName, 0).configChanges
        if (changes and handled.inv() != 0) return recreate()
        activity.onConfigurationChanged(configuration)
        Display.resize(activity.window.decorView)
    }

    fun recreate() {
        val target = stage
        ReflectionHelpers.setField(activity, "mChangingConfigurations", true)
        moveTo(Stage.STOPPED)
        val retained = activity.onRetainNonConfigurationInstance()
        destroy()
        controller = build(activity.intent)
        shadowOf(activity).setLastNonConfigurationInstance(retained)
        createOnce(saved)
        moveTo(target)
    }

    private fun start() {
        if (everStarted) {
            controller.restart()
        } else {
            controller.start()
            saved?.let(controller::restoreInstanceState)
            controller.postCreate(saved)
        }
        controller.visible()
        everStarted = true
        stage = Stage.PAUSED
    }

    private fun resume() {
        controller.resume().windowFocusChanged(true).topActivityResumed(true)
        stage = Stage.RESUMED
    }

    private fun pause() {
        controller.topActivityResumed(false).windowFocusChanged(false).pause()
        stage = Stage.PAUSED
    }

    private fun stop(save: Boolean) {
        activity.window.decorView.visibility = View.INVISIBLE
        controller.stop()
        stage = Stage.STOPPED
        if (!save) return
        val state = Bundle().also(controller::saveInstanceState)
        saved = state
        SystemLink.tell("activity_stopped", "token" to token, "saved_state" to state.flatten())
    }

    private fun destroy() {
        controller.destroy()
        everStarted = false
        stage = Stage.DESTROYED
    }

    private fun deliver(delivery: JSONObject) {
        val intent = delivery.optJSONObject("intent")?.toIntent()
        if (delivery.isNull("request_code")) {
            controller.newIntent(intent)
        } else {
            shadowOf(activity).internalCallDispatchActivityResult(
                delivery.stringOrNull("who"),
                delivery.getInt("request_code"),
                delivery.getInt("result_code"),
                intent,
            )
        }
    }

    private fun build(intent: Intent): ActivityController<out Activity> =
        Robolectric.buildActivity(Binding.appClass<Activity>(checkNotNull(intent.component).className), intent)
}
