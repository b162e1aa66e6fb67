package dev.dshmobile.runtime.components

import android.app.Notification
import android.app.Service
import android.content.pm.ServiceInfo.FOREGROUND_SERVICE_TYPE_MANIFEST
import dev.dshmobile.runtime.link.SystemLink
import dev.dshmobile.runtime.link.toIntent
import dev.dshmobile.runtime.notifications.toJson
import dev.dshmobile.runtime.process.Binding
import org.json.JSONObject
import org.robolectric.Robolectric
import org.robolectric.annotation.Implementation
import org.robolectric.annotation.Implements
import org.robolectric.shadow.api.Shadow
import org.robolectric.shadows.ShadowService

/** The services that live in this process. The system decides when they start and end. */
object Services {
    private val running = HashMap<String, Service>()

    fun start(arguments: JSONObject) {
        val name = arguments.getString("service")
        val startId = arguments.getInt("start_id")
        val token = arguments.getInt("token")
        val service = running.getOrPut(name) { create(name, token) }
        val mode = service.onStartCommand(
            arguments.optJSONObject("intent")?.toIntent(),
            arguments.getInt("flags"),
            startId,
        )
        SystemLink.tell("service_started", "token" to token, "start_id" to startId, "mode" to mode)
    }

    fun destroy(name: String) {
        running.remove(name)?.onDestroy()
    }

    private fun create(name: String, token: Int): Service =
        Robolectric.buildService(Binding.appClass<Service>(name)).get().also {
            Shadow.extract<PhoneService>(it).token = token
            it.onCreate()
        }
}

@Implements(Service::class)
open class PhoneService : ShadowService() {
    /** Tells this instance from a later one of its class, which its stragglers must not stop. */
    var token = 0

    @Implementation
    override fun stopSelf() = stopSelf(ANY_START)

    @Implementation
    override fun stopSelf(id: Int) {
        stopSelfResult(id)
    }

    @Implementation
    override fun stopSelfResult(id: Int): Boolean =
        SystemLink.call("stop_self", "token" to token, "start_id" to id) == true

    @Implementation
    override fun startForeground(id: Int, notification: Notification) =
        startForeground(id, notification, FOREGROUND_SERVICE_TYPE_MANIFEST)

    @Implementation
    override fun startForeground(id: Int, notification: Notification, types: Int) {
        SystemLink.call(
            "start_foreground",
            "token" to token,
            "notification" to notification.toJson(null, id),
            "types" to types,
        )
    }

    @Implementation
    override fun stopForeground(remove: Boolean) = stopForeground(if (remove) Service.STOP_FOREGROUND_REMOVE else 0)

    @Implementation
    override fun stopForeground(flags: Int) {
        SystemLink.call("stop_foreground", "token" to token, "flags" to flags)
    }

    private companion object {
        const val ANY_START = -1
    }
}
