package dev.dshmobile.runtime.process

import android.util.Log
import dev.dshmobile.runtime.link.SystemLink
import org.robolectric.annotation.Implementation
import org.robolectric.annotation.Implements

/** Sends the app's log to logcat. What the framework says in a spare is of interest to nobody. */
@Implements(Log::class)
@Suppress("ktlint:standard:function-naming")
object PhoneLog {
    private const val ENTRY_LIMIT_BYTES = 4068
    private const val TEST_LIBRARY_TAG = "LifecycleMonitor"

    @JvmStatic
    @Implementation
    fun println_native(buffer: Int, priority: Int, tag: String?, message: String): Int {
        if (Binding.done && tag != TEST_LIBRARY_TAG) {
            SystemLink.tell("log", "priority" to priority, "tag" to tag.orEmpty(), "message" to message)
        }
        return message.length
    }

    @JvmStatic
    @Implementation
    fun isLoggable(tag: String?, level: Int): Boolean = level >= Log.INFO

    @JvmStatic
    @Implementation
    fun logger_entry_max_payload_native(): Int = ENTRY_LIMIT_BYTES
}
