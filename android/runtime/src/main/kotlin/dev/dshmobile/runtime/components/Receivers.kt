package dev.dshmobile.runtime.components

import android.app.Activity
import android.content.BroadcastReceiver
import dev.dshmobile.runtime.link.toIntent
import dev.dshmobile.runtime.process.Binding
import org.json.JSONObject
import org.robolectric.RuntimeEnvironment

/** Hands a broadcast to a receiver that the manifest declares. */
object Receivers {
    fun receive(arguments: JSONObject) {
        val receiver = Binding.appClass<BroadcastReceiver>(
            arguments.getString("receiver"),
        ).getConstructor().newInstance()
        // For `goAsync`. An unordered broadcast to a registered receiver is the kind whose end nobody awaits.
        receiver.pendingResult = BroadcastReceiver.PendingResult(
            Activity.RESULT_OK, null, null, BroadcastReceiver.PendingResult.TYPE_REGISTERED, false, false, null, 0, 0,
        )
        receiver.onReceive(RuntimeEnvironment.getApplication(), arguments.getJSONObject("intent").toIntent())
    }
}
