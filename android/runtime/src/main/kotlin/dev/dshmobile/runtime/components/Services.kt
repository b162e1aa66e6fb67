package dev.dshmobile.runtime.components

import android.app.ActivityThread
import android.app.IServiceConnection
import android.app.Service
import android.content.ComponentName
import android.content.Context
import android.content.Intent
import android.os.IBinder
import dev.dshmobile.runtime.link.SystemLink
import dev.dshmobile.runtime.link.toIntent
import dev.dshmobile.runtime.link.toJson
import dev.dshmobile.runtime.process.Binding
import org.json.JSONObject
import org.robolectric.RuntimeEnvironment

/** The services that live in this process, and the connections to them. The system decides when each starts and ends. */
object Services {
    /** What `onBind` gave for one intent, and what `onUnbind` asked for. */
    private class Offer(val intent: Intent, val binder: IBinder?) {
        var inUse = true
        var wantsRebind = false
    }

    private class Running(val service: Service) {
        val offers = ArrayList<Offer>()

        fun offerFor(intent: Intent) = offers.find { it.intent.filterEquals(intent) }
    }

    private val running = HashMap<String, Running>()
    private val connections = Numbered<IServiceConnection>()

    /** The token tells this instance from a later one of its class, which its stragglers must not stop. */
    private fun create(name: String, token: Int): Service =
        Binding.factory.instantiateService(Binding.classes, name, null).apply {
            val application = RuntimeEnvironment.getApplication()
            attach(
                contextFor(this),
                ActivityThread.currentActivityThread(),
                name,
                SystemToken(token),
                application,
                ManagerCalls,
            )
            onCreate()
        }

    fun start(arguments: JSONObject) {
        val startId = arguments.getInt("start_id")
        val intent = arguments.optJSONObject("intent")?.toIntent()
        val mode = named(arguments).service.onStartCommand(intent, arguments.getInt("flags"), startId)
        SystemLink.tell("service_started", "token" to arguments.getInt("token"), "start_id" to startId, "mode" to mode)
    }

    fun destroy(name: String) {
        running.remove(name)?.service?.apply {
            onDestroy()
            releaseContext("Service")
        }
    }

    fun bind(intent: Intent, connection: IServiceConnection, flags: Long): Boolean = Binding.done && SystemLink.call(
        "bind_service",
        "intent" to intent.toJson(),
        "connection" to connections.add(connection),
        "creates" to (flags.toInt() and Context.BIND_AUTO_CREATE != 0),
    ) == true

    fun unbind(connection: IServiceConnection) {
        connections.remove(connection)?.let { SystemLink.call("unbind_service", "connection" to it) }
    }

    fun connect(arguments: JSONObject) {
        val target = named(arguments)
        val intent = arguments.getJSONObject("intent").toIntent()
        val offer = target.offerFor(intent) ?: Offer(intent, target.service.onBind(intent)).also(target.offers::add)
        if (!offer.inUse && offer.wantsRebind) {
            offer.inUse = true
            target.service.onRebind(offer.intent)
        }
        tell(arguments, offer.binder, dead = false)
    }

    /** The last connection by this intent has gone. */
    fun release(arguments: JSONObject) {
        val target = named(arguments)
        target.offerFor(arguments.getJSONObject("intent").toIntent())?.takeIf { it.inUse }?.let { offer ->
            offer.inUse = false
            offer.wantsRebind = target.service.onUnbind(offer.intent)
        }
    }

    /** Of a service to which the system has bound. */
    fun binder(name: String): IBinder? = running.getValue(name).offers.first().binder

    fun disconnect(arguments: JSONObject) = tell(arguments, null, dead = true)

    private fun tell(arguments: JSONObject, binder: IBinder?, dead: Boolean) {
        val name = ComponentName(RuntimeEnvironment.getApplication(), arguments.getString("service"))
        connections[arguments.getInt("connection")]?.connected(name, binder, dead)
    }

    private fun named(arguments: JSONObject): Running = arguments.getString("service").let { name ->
        running.getOrPut(name) { Running(create(name, arguments.getInt("token"))) }
    }
}
