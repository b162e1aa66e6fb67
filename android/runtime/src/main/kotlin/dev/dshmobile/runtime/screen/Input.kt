package dev.dshmobile.runtime.screen

import android.graphics.Rect
import android.os.Bundle
import android.os.Handler
import android.os.Looper
import android.os.SystemClock
import android.view.InputDevice
import android.view.KeyEvent
import android.view.MotionEvent
import android.view.View
import android.view.WindowManager.LayoutParams.FLAG_NOT_FOCUSABLE
import android.view.WindowManager.LayoutParams.FLAG_NOT_TOUCHABLE
import android.view.accessibility.AccessibilityNodeInfo
import org.json.JSONObject

/** Fingers and keys. Each function reports false when the view that it was to act on has gone. */
object Input {
    private const val MOVES = 8
    private const val MOVE_MS = 20L

    /** Long enough for the velocity tracker to forget the movement, so that nothing flings. */
    private const val REST_MS = 200L

    /** Puts a finger down on the centre of a view or at a point, holds it or drags it, and lifts it. */
    fun touch(gesture: JSONObject, done: (Boolean) -> Unit) {
        val area = if (gesture.isNull("view")) {
            Rect().apply { offset(gesture.getInt("x"), gesture.getInt("y")) }
        } else {
            Hierarchy.boundsOf(gesture.getInt("view")) ?: return done(false)
        }
        val finger = Finger(windowAt(area.centerX(), area.centerY()) ?: return done(false), area)
        finger.send(MotionEvent.ACTION_DOWN)
        finger.drag(gesture.optInt("dx"), gesture.optInt("dy"))
        val lift = Runnable {
            finger.send(MotionEvent.ACTION_UP)
            done(true)
        }
        val holdMs = gesture.optLong("hold_ms")
        if (holdMs > 0) Handler(Looper.getMainLooper()).postDelayed(lift, holdMs) else lift.run()
    }

    /** As UiAutomator types: by an accessibility action that replaces the whole text. */
    fun setText(handle: Int, text: String): Boolean {
        val arguments = Bundle().apply {
            putCharSequence(AccessibilityNodeInfo.ACTION_ARGUMENT_SET_TEXT_CHARSEQUENCE, text)
        }
        val answer =
            Hierarchy.find(handle)?.performAccessibilityAction(AccessibilityNodeInfo.ACTION_SET_TEXT, arguments)
                ?: Hierarchy.findVirtual(handle)?.perform(AccessibilityNodeInfo.ACTION_SET_TEXT, arguments)
        return answer != null
    }

    /** An app that has opted in to predictive back gets a callback in place of the key. */
    fun press(code: Int): Boolean {
        val window = Display.topWindow ?: return false
        val back = window.viewRootImpl.onBackInvokedDispatcher.topCallback
        if (code == KeyEvent.KEYCODE_BACK && back != null) {
            back.onBackInvoked()
        } else {
            listOf(KeyEvent.ACTION_DOWN, KeyEvent.ACTION_UP).forEach { window.dispatchKeyEvent(KeyEvent(it, code)) }
        }
        return true
    }

    /** A window that takes keys also takes the touches outside it. */
    private fun windowAt(x: Int, y: Int): View? = Display.windows.lastOrNull {
        !it.hasFlag(FLAG_NOT_TOUCHABLE) &&
            (!it.hasFlag(FLAG_NOT_FOCUSABLE) || Hierarchy.visibleBounds(it)?.contains(x, y) == true)
    }

    private class Finger(private val window: View, start: Rect) {
        private val downMs = SystemClock.uptimeMillis()
        private var aheadMs = 0L
        private var x = start.centerX().toFloat() - window.locationOnScreen[0]
        private var y = start.centerY().toFloat() - window.locationOnScreen[1]

        fun drag(dx: Int, dy: Int) {
            if (dx == 0 && dy == 0) return
            repeat(MOVES) {
                x += dx.toFloat() / MOVES
                y += dy.toFloat() / MOVES
                aheadMs += MOVE_MS
                send(MotionEvent.ACTION_MOVE)
            }
            aheadMs += REST_MS
            send(MotionEvent.ACTION_MOVE)
        }

        fun send(action: Int) {
            val event = MotionEvent.obtain(downMs, SystemClock.uptimeMillis() + aheadMs, action, x, y, 0)
            event.source = InputDevice.SOURCE_TOUCHSCREEN
            window.dispatchTouchEvent(event)
            event.recycle()
        }
    }
}
