package dev.dshmobile.runtime.process

import android.os.Looper
import dev.dshmobile.runtime.link.SystemLink
import org.json.JSONObject

/** An uncaught exception on any thread goes to the system, which logs it and kills the process. */
object Crash : Thread.UncaughtExceptionHandler {
    override fun uncaughtException(thread: Thread, error: Throwable) {
        val name = if (thread == Looper.getMainLooper().thread) "main" else thread.name
        SystemLink.call("crashed", "thread" to name, "trace" to error.stackTraceToString())
    }

    /** How Android punishes a broken rule after the call has returned. */
    fun demanded(error: JSONObject) {
        val type = Class.forName(error.getString("type"))
        val message = error.getString("message")
        val constructor = type.constructors.first { it.parameterTypes.firstOrNull() == String::class.java }
        throw constructor.newInstance(message, *arrayOfNulls(constructor.parameterCount - 1)) as Throwable
    }
}
