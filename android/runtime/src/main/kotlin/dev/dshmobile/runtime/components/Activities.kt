package dev.dshmobile.runtime.components

import android.app.Activity
import android.content.pm.PackageManager
import android.content.res.Configuration
import android.os.Bundle
import dev.dshmobile.runtime.link.SystemLink
import dev.dshmobile.runtime.link.flatten
import dev.dshmobile.runtime.link.objects
import dev.dshmobile.runtime.link.requireFitsOneWayCall
import dev.dshmobile.runtime.link.stringOrNull
import dev.dshmobile.runtime.link.toIntent
import dev.dshmobile.runtime.link.unflatten
import dev.dshmobile.runtime.screen.Display
import org.json.JSONObject
import org.robolectric.RuntimeEnvironment

/** The activities that live in this process. The system decides which state each should be in. */
object Activities {
    private val living = LinkedHashMap<Int, LivingActivity>()

    fun move(arguments: JSONObject) {
        val token = arguments.getInt("token")
        val stage = Stage.valueOf(arguments.getString("stage").uppercase())
        val activity = living.getOrPut(token) { build(token, arguments) }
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

    fun find(token: Int): LivingActivity? = living[token]

    fun recreate(activity: Activity) = living.values.find { it.activity === activity }?.recreate()

    private fun build(token: Int, arguments: JSONObject): LivingActivity {
        val intent = arguments.getJSONObject("intent").toIntent()
        val flags = PackageManager.GET_META_DATA or PackageManager.MATCH_DISABLED_COMPONENTS
        val info = RuntimeEnvironment.getApplication().packageManager.getActivityInfo(intent.component!!, flags)
        val saved: Activity.(Bundle) -> Unit = { state ->
            // Across a change of configuration Android keeps the state in the process.
            if (!isChangingConfigurations) state.requireFitsOneWayCall()
            SystemLink.tell("activity_stopped", "token" to token, "saved_state" to state.flatten())
        }
        return LivingActivity(SystemToken(token), intent, info, saved).also {
            SystemLink.tell("activity_made", "token" to token, "translucent" to it.translucent)
        }
    }
}
