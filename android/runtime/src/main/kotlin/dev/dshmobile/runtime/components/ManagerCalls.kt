package dev.dshmobile.runtime.components

import android.app.ActivityManager
import android.app.ActivityThread
import android.app.IActivityManager
import android.app.IApplicationThread
import android.app.IServiceConnection
import android.app.Notification
import android.content.ComponentName
import android.content.IIntentReceiver
import android.content.Intent
import android.content.IntentFilter
import android.content.res.Configuration
import android.os.Bundle
import android.os.IBinder
import dev.dshmobile.runtime.link.SystemLink
import dev.dshmobile.runtime.link.toJson
import dev.dshmobile.runtime.notifications.toJson
import org.robolectric.RuntimeEnvironment
import org.robolectric.annotation.Implementation
import org.robolectric.annotation.Implements
import org.robolectric.shadows.ShadowActivityManager
import org.robolectric.shadows.ShadowActivityThread

/** What Android's own `Context`, `Service` and `BroadcastReceiver` ask of the system. */
object ManagerCalls : IActivityManager.Default() {
    override fun startService(
        thread: IApplicationThread?,
        service: Intent,
        type: String?,
        foreground: Boolean,
        caller: String?,
        feature: String?,
        user: Int,
    ): ComponentName? =
        (SystemLink.call("start_service", "intent" to service.toJson(), "foreground" to foreground) as String?)
            ?.let(ComponentName::unflattenFromString)

    override fun stopService(thread: IApplicationThread?, service: Intent, type: String?, user: Int): Int =
        if (SystemLink.call("stop_service", "intent" to service.toJson()) == true) 1 else 0

    override fun stopServiceToken(name: ComponentName?, token: IBinder?, startId: Int): Boolean =
        SystemLink.call("stop_self", "token" to (token.number ?: 0), "start_id" to startId) == true

    override fun setServiceForeground(
        name: ComponentName?,
        token: IBinder?,
        id: Int,
        notification: Notification?,
        flags: Int,
        types: Int,
    ) {
        val service = "token" to (token.number ?: 0)
        if (notification == null) {
            require(id == 0) { "null notification" }
            SystemLink.call("stop_foreground", service, "flags" to flags)
        } else {
            SystemLink.call(
                "start_foreground",
                service,
                "notification" to notification.toJson(null, id),
                "types" to types,
            )
        }
    }

    override fun bindServiceInstance(
        thread: IApplicationThread?,
        activity: IBinder?,
        service: Intent,
        type: String?,
        connection: IServiceConnection,
        flags: Long,
        instance: String?,
        caller: String?,
        user: Int,
    ): Int = if (Services.bind(service, connection, flags)) 1 else 0

    override fun unbindService(connection: IServiceConnection): Boolean = true.also { Services.unbind(connection) }

    override fun registerReceiverWithFeature(
        thread: IApplicationThread?,
        caller: String?,
        feature: String?,
        name: String?,
        receiver: IIntentReceiver?,
        filter: IntentFilter,
        permission: String?,
        user: Int,
        flags: Int,
    ): Intent? = Receivers.register(receiver, filter, permission, flags)

    override fun unregisterReceiver(receiver: IIntentReceiver) = Receivers.unregister(receiver)

    override fun broadcastIntentWithFeature(
        thread: IApplicationThread?,
        feature: String?,
        intent: Intent,
        type: String?,
        last: IIntentReceiver?,
        code: Int,
        data: String?,
        extras: Bundle?,
        permissions: Array<String>?,
        excludedPermissions: Array<String>?,
        excludedPackages: Array<String>?,
        operation: Int,
        options: Bundle?,
        ordered: Boolean,
        sticky: Boolean,
        user: Int,
    ): Int {
        Receivers.send(intent, permissions.orEmpty().toList(), ordered, sticky, resultOf(code, data, extras), last)
        return ActivityManager.BROADCAST_SUCCESS
    }

    override fun finishReceiver(who: IBinder, code: Int, data: String?, extras: Bundle?, abort: Boolean, flags: Int) =
        Receivers.finish(who, resultOf(code, data, extras), abort)

    override fun getConfiguration() = Configuration(RuntimeEnvironment.getApplication().resources.configuration)

    /** Only the language can be changed so. */
    @Suppress("DEPRECATION")
    override fun updateConfiguration(values: Configuration): Boolean =
        true.also { SystemLink.call("set_system_locale", "tag" to values.locale.toLanguageTag()) }

    override fun updatePersistentConfiguration(values: Configuration) {
        updateConfiguration(values)
    }
}

@Implements(ActivityManager::class)
open class PhoneActivityManager : ShadowActivityManager() {
    companion object {
        @JvmStatic
        @Implementation(methodName = "getService")
        fun calls(): IActivityManager = ManagerCalls
    }
}

@Implements(ActivityThread::class, isInAndroidSdk = false)
open class PhoneActivityThread : ShadowActivityThread() {
    companion object {
        /** Asked before each delivery, for StrictMode alone. Robolectric's package manager would throw. */
        @JvmStatic
        @Implementation
        fun isProtectedBroadcast(intent: Intent?): Boolean = true
    }
}
