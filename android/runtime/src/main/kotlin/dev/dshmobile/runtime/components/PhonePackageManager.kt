package dev.dshmobile.runtime.components

import android.app.ApplicationPackageManager
import android.content.ComponentName
import android.content.Context
import android.content.pm.PackageManager
import android.os.IRemoteCallback
import dev.dshmobile.runtime.link.SystemLink
import dev.dshmobile.runtime.process.Binding
import org.json.JSONObject
import org.robolectric.annotation.Implementation
import org.robolectric.annotation.Implements
import org.robolectric.shadows.ShadowApplicationPackageManager

/** Which components are switched on outlives this process, so the system is told. */
@Implements(ApplicationPackageManager::class, isInAndroidSdk = false)
open class PhonePackageManager : ShadowApplicationPackageManager() {
    @Implementation
    override fun setComponentEnabledSetting(component: ComponentName, state: Int, flags: Int) {
        if (Binding.done) {
            val kill = flags and PackageManager.DONT_KILL_APP == 0
            SystemLink.call("switch_component", "component" to component.className, "state" to state, "kill" to kill)
        }
        super.setComponentEnabledSetting(component, state, flags)
    }

    @Implementation
    override fun setComponentEnabledSettings(settings: List<PackageManager.ComponentEnabledSetting>) =
        settings.forEach { setComponentEnabledSetting(it.componentName!!, it.enabledState, it.enabledFlags) }

    /** An app sees no package but its own, so there is nothing to tell it. */
    @Implementation
    fun registerPackageMonitorCallback(callback: IRemoteCallback?, user: Int) = Unit

    @Implementation
    fun unregisterPackageMonitorCallback(callback: IRemoteCallback?) = Unit
}

/** Before the app runs. */
fun restoreSwitches(context: Context, states: JSONObject) = states.keys().forEach {
    context.packageManager.setComponentEnabledSetting(ComponentName(context, it), states.getInt(it), 0)
}
