package dev.dshmobile.runtime.time

import android.os.MessageQueue
import org.robolectric.annotation.Implementation
import org.robolectric.annotation.Implements
import org.robolectric.shadows.ShadowPausedMessageQueue
import java.util.concurrent.ScheduledThreadPoolExecutor
import java.util.concurrent.TimeUnit.MILLISECONDS

internal val alarms = ScheduledThreadPoolExecutor(1) { Thread(it, "alarms").apply { isDaemon = true } }
    .apply { removeOnCancelPolicy = true }

/** Wakes a looper when its next message is due. Robolectric's would wait for a test to move the clock. */
@Implements(MessageQueue::class)
open class PhoneMessageQueue : ShadowPausedMessageQueue() {
    @Implementation
    override fun nativePollOnce(queue: Long, timeoutMs: Int) {
        val alarm = if (timeoutMs >
            0
        ) {
            alarms.schedule({ nativeWake(queue) }, timeoutMs.toLong(), MILLISECONDS)
        } else {
            null
        }
        super.nativePollOnce(queue, timeoutMs)
        alarm?.cancel(false)
    }
}
