package dev.dshmobile.runtime.components

import android.content.BroadcastReceiver.PendingResult
import android.content.IIntentReceiver
import android.content.Intent
import android.content.IntentFilter
import android.os.Bundle
import android.os.IBinder
import android.os.Process
import dev.dshmobile.runtime.link.SystemLink
import dev.dshmobile.runtime.link.json
import dev.dshmobile.runtime.link.stringOrNull
import dev.dshmobile.runtime.link.toIntent
import dev.dshmobile.runtime.link.toJson
import dev.dshmobile.runtime.process.Binding
import dev.dshmobile.runtime.process.notModelled
import org.json.JSONObject
import org.robolectric.RuntimeEnvironment
import org.robolectric.util.ReflectionHelpers

/** Sends the app's broadcasts, and hands it those that the system has found to be for it. */
object Receivers {
    private val registered = Numbered<IIntentReceiver>()

    /** The ordered delivery that a registered receiver has yet to finish. A process gets one at a time. */
    @Volatile
    private var unfinished = 0

    /** Returns the sticky broadcast that the filter matches. */
    fun register(receiver: IIntentReceiver?, filter: IntentFilter, permission: String?, flags: Int): Intent? {
        if (!Binding.done) return null
        val sticky = SystemLink.call(
            "register_receiver",
            "receiver" to receiver?.let(registered::add),
            "wanted" to filter.toJson(),
            "permission" to permission,
            "flags" to flags,
        )
        return (sticky as JSONObject?)?.toIntent()
    }

    fun unregister(receiver: IIntentReceiver) {
        registered.remove(receiver)?.let { SystemLink.call("unregister_receiver", "receiver" to it) }
    }

    fun send(
        intent: Intent,
        permissions: List<String>,
        ordered: Boolean,
        sticky: Boolean,
        result: JSONObject,
        last: IIntentReceiver?,
    ) {
        if (sticky) throw notModelled("an app's sticky broadcasts")
        SystemLink.call(
            "send_broadcast",
            "intent" to intent.toJson(),
            "permissions" to permissions,
            "result" to result.takeIf { ordered },
            "last" to last?.let(registered::add),
        )
    }

    fun finish(who: IBinder?, result: JSONObject, abort: Boolean) {
        val delivery = who.number ?: unfinished
        SystemLink.tell("finish_receiver", "delivery" to delivery, "result" to result, "abort" to abort)
    }

    fun receive(arguments: JSONObject) {
        val intent = arguments.getJSONObject("intent").toIntent()
        val result = arguments.getJSONObject("result")
        val code = result.getInt("code")
        val data = result.stringOrNull("data")
        val extras = result.optJSONObject("extras")?.toIntent()?.let { it.extras ?: Bundle() }
        val ordered = !arguments.isNull("delivery")
        when (val target = arguments.get("receiver")) {
            is String -> {
                val token = SystemToken(arguments.optInt("delivery"))
                val pending =
                    PendingResult(code, data, extras, PendingResult.TYPE_COMPONENT, ordered, false, token, 0, 0)
                val receiver = Binding.factory.instantiateReceiver(Binding.classes, target, intent)
                receiver.pendingResult = pending
                val base = RuntimeEnvironment.getApplication().baseContext
                receiver.onReceive(ReflectionHelpers.callInstanceMethod(base, "getReceiverRestrictedContext"), intent)
                // After `goAsync` it has none.
                receiver.pendingResult?.finish()
            }

            is Int -> {
                if (ordered) unfinished = arguments.getInt("delivery")
                val receiver = registered[target] ?: return if (ordered) finish(null, result, abort = false) else Unit
                if (arguments.optBoolean("last")) registered.remove(receiver)
                val sticky = arguments.optBoolean("sticky")
                val sender = Process.INVALID_UID
                // The interface's own, shorter method logs a complaint.
                receiver.javaClass.declaredMethods.filter { it.name == "performReceive" }.maxBy { it.parameterCount }
                    .apply { isAccessible = true }
                    .invoke(receiver, intent, code, data, extras, ordered, sticky, !ordered, 0, sender, null)
            }
        }
    }
}

fun resultOf(code: Int, data: String?, extras: Bundle?): JSONObject =
    json("code" to code, "data" to data, "extras" to extras?.let { Intent().putExtras(it).toJson() })
