package dev.dshmobile.runtime.screen

import android.graphics.PointF
import android.graphics.Rect
import android.os.Handler
import android.os.Looper
import android.os.SystemClock
import android.view.InputDevice
import android.view.MotionEvent
import android.view.View
import android.view.WindowManager.LayoutParams.FLAG_NOT_FOCUSABLE
import android.view.WindowManager.LayoutParams.FLAG_NOT_TOUCHABLE
import android.view.WindowManager.LayoutParams.FLAG_NOT_TOUCH_MODAL
import android.view.WindowManager.LayoutParams.FLAG_WATCH_OUTSIDE_TOUCH
import dev.dshmobile.runtime.link.objects
import org.json.JSONObject
import org.robolectric.util.ReflectionHelpers
import org.robolectric.util.ReflectionHelpers.ClassParameter

/** The fingers on the screen. The window under the first one gets all until the last is lifted. */
object Touches {
    private const val HOLD_MS = 400L

    private val main = Handler(Looper.getMainLooper())
    private val fingers = sortedMapOf<Int, PointF>()
    private var target: View? = null
    private var downMs = 0L

    /**
     * With a `view` the points count from its centre, which is read here so that it cannot move in between. A `hurried`
     * gesture is delivered at once, with the times that it would have had. Reports false when the view has gone.
     */
    fun play(gesture: JSONObject, done: (Boolean) -> Unit) {
        val anchor = if (gesture.isNull("view")) {
            Rect()
        } else {
            Hierarchy.boundsOf(gesture.getInt("view")) ?: return done(false)
        }
        Display.refocus()
        val contacts = ArrayDeque(gesture.getJSONArray("contacts").objects())
        fun next(timeMs: Long) {
            val contact = contacts.removeFirst()
            val point = PointF(anchor.centerX() + contact.float("x"), anchor.centerY() + contact.float("y"))
            feel(contact.getInt("finger"), contact.getString("phase"), point, timeMs)
            val gapMs = (contacts.firstOrNull() ?: return done(true)).getLong("at_ms") - contact.getLong("at_ms")
            // On a slow computer a hold must still outlast the app's timer, and a tap must still beat it.
            val dueMs = gapMs + if (gapMs >= HOLD_MS) maxOf(timeMs, SystemClock.uptimeMillis()) else timeMs
            if (gesture.getBoolean("hurried")) next(dueMs) else main.postAtTime({ next(dueMs) }, dueMs)
        }
        next(SystemClock.uptimeMillis())
    }

    /** The system takes the finger from the window, as it does for a drag. */
    fun intercept(): PointF? = fingers.values.firstOrNull()?.also {
        val window = target
        val cancel = event(MotionEvent.ACTION_CANCEL, SystemClock.uptimeMillis())
        target = null
        main.post { window?.receive(cancel) }
    }

    private fun feel(finger: Int, phase: String, point: PointF, timeMs: Long) {
        // It went down on a process that has died since.
        if (phase != "down" && finger !in fingers) return
        // It was lifted from another window.
        if (phase == "down" && finger in fingers) fingers.clear()
        fingers[finger] = point
        val alone = fingers.size == 1
        val index = fingers.keys.indexOf(finger) shl MotionEvent.ACTION_POINTER_INDEX_SHIFT
        val action = when (phase) {
            "down" -> if (alone) MotionEvent.ACTION_DOWN else MotionEvent.ACTION_POINTER_DOWN or index
            "up" -> if (alone) MotionEvent.ACTION_UP else MotionEvent.ACTION_POINTER_UP or index
            else -> MotionEvent.ACTION_MOVE
        }
        if (action == MotionEvent.ACTION_DOWN) begin(point, timeMs)
        val event = event(action, timeMs)
        if (phase == "up") fingers.remove(finger)
        if (alone) DragAndDrop.follow(point, lifted = phase == "up")
        target?.receive(event)
        if (fingers.isEmpty()) target = null
    }

    private fun begin(point: PointF, timeMs: Long) {
        downMs = timeMs
        val window = windowAt(point).also { target = it }
        Display.windows.takeLastWhile { it !== window }.filter { it.hasFlag(FLAG_WATCH_OUTSIDE_TOUCH) }
            .forEach { it.receive(event(MotionEvent.ACTION_OUTSIDE, timeMs)) }
        window?.viewRootImpl?.takeUnless { window.isInTouchMode }?.let {
            val on = ClassParameter.from(java.lang.Boolean.TYPE, true)
            ReflectionHelpers.callInstanceMethod<Any?>(it, "ensureTouchMode", on)
        }
    }

    /** A modal window also takes the touches outside it. */
    fun windowAt(point: PointF): View? = Display.windows.lastOrNull {
        val modal = !it.hasFlag(FLAG_NOT_FOCUSABLE or FLAG_NOT_TOUCH_MODAL)
        !it.hasFlag(FLAG_NOT_TOUCHABLE) && (modal || it.frame.contains(point.x.toInt(), point.y.toInt()))
    }

    private fun event(action: Int, timeMs: Long): MotionEvent {
        val properties = fingers.keys.map { finger ->
            MotionEvent.PointerProperties().apply {
                id = finger
                toolType = MotionEvent.TOOL_TYPE_FINGER
            }
        }
        val places = fingers.values.map { point ->
            MotionEvent.PointerCoords().apply {
                x = point.x
                y = point.y
                pressure = 1f
                size = 1f
            }
        }
        return MotionEvent.obtain(
            downMs, timeMs, action, fingers.size, properties.toTypedArray(), places.toTypedArray(),
            0, 0, 1f, 1f, 0, 0, InputDevice.SOURCE_TOUCHSCREEN, 0,
        )
    }

    /** The event's raw coordinates stay those of the screen. */
    private fun View.receive(event: MotionEvent) {
        if (!isAttachedToWindow) return
        event.offsetLocation(-frame.left.toFloat(), -frame.top.toFloat())
        dispatchTouchEvent(event)
    }

    private fun JSONObject.float(name: String) = getDouble(name).toFloat()
}
