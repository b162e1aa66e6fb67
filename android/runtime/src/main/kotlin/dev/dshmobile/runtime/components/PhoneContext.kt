package dev.dshmobile.runtime.components

import android.content.ComponentName
import android.content.Intent
import android.content.pm.PackageManager.PERMISSION_DENIED
import android.content.pm.PackageManager.PERMISSION_GRANTED
import dev.dshmobile.runtime.link.SystemLink
import dev.dshmobile.runtime.link.toJson
import dev.dshmobile.runtime.process.Binding
import org.robolectric.annotation.Implementation
import org.robolectric.annotation.Implements
import org.robolectric.shadows.ShadowContextImpl

/** Leaves services and permissions to the system. */
@Implements(className = ShadowContextImpl.CLASS_NAME)
open class PhoneContext : ShadowContextImpl() {
    @Implementation
    override fun startService(service: Intent): ComponentName? = start(service, foreground = false)

    @Implementation
    override fun startForegroundService(service: Intent): ComponentName? = start(service, foreground = true)

    @Implementation
    override fun stopService(service: Intent): Boolean =
        SystemLink.call("stop_service", "service" to service.component?.className) == true

    @Implementation
    override fun checkPermission(permission: String, pid: Int, uid: Int): Int {
        val granted = Binding.done && SystemLink.call("has_permission", "permission" to permission) == true
        return if (granted) PERMISSION_GRANTED else PERMISSION_DENIED
    }

    @Implementation
    override fun getClassLoader(): ClassLoader = Binding.classes

    private fun start(service: Intent, foreground: Boolean): ComponentName? {
        validateServiceIntent(service)
        val found = SystemLink.call("start_service", "intent" to service.toJson(), "foreground" to foreground)
        return service.component.takeIf { found == true }
    }
}
