package dev.dshmobile.runtime.screen

import android.os.Bundle
import android.os.SystemClock
import android.view.InputDevice
import android.view.InputEvent
import android.view.InputEventReceiver
import android.view.KeyCharacterMap
import android.view.KeyEvent
import android.view.accessibility.AccessibilityNodeInfo
import android.view.inputmethod.EditorInfo
import org.json.JSONObject
import org.robolectric.util.ReflectionHelpers
import org.robolectric.util.ReflectionHelpers.ClassParameter

/** Text and keys. Each function reports false when what it was to act on has gone. */
object Input {
    private var keyDownMs = 0L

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

    /** As a keyboard does: commits `text` to the focused field, or presses its `action` button. */
    fun edit(request: JSONObject): Boolean {
        Display.refocus()
        val field = Display.topWindow?.findFocus()?.onCreateInputConnection(EditorInfo()) ?: return false
        if (request.has("text")) field.commitText(request.getString("text"), 1)
        if (request.has("action")) field.performEditorAction(request.getInt("action"))
        return true
    }

    /** An app that has opted in to predictive back gets a callback in place of the key. */
    fun key(stroke: JSONObject): Boolean {
        Display.refocus()
        val root = Display.topWindow?.viewRootImpl ?: return false
        val event = event(stroke)
        val back = root.onBackInvokedDispatcher.topCallback
        when {
            event.keyCode != KeyEvent.KEYCODE_BACK -> ReflectionHelpers.callInstanceMethod<Any?>(
                root,
                "enqueueInputEvent",
                ClassParameter.from(InputEvent::class.java, event),
                ClassParameter.from(InputEventReceiver::class.java, null),
                ClassParameter.from(Integer.TYPE, 0),
                ClassParameter.from(java.lang.Boolean.TYPE, true),
            )

            back == null -> root.view.dispatchKeyEvent(event)

            event.action == KeyEvent.ACTION_UP -> back.onBackInvoked()
        }
        return true
    }

    private fun event(stroke: JSONObject): KeyEvent {
        val now = SystemClock.uptimeMillis()
        val down = stroke.getBoolean("down")
        val flags = stroke.getInt("flags")
        val repeats = if (flags and KeyEvent.FLAG_LONG_PRESS != 0) 1 else 0
        if (down && repeats == 0) keyDownMs = now
        return KeyEvent(
            keyDownMs,
            now,
            if (down) KeyEvent.ACTION_DOWN else KeyEvent.ACTION_UP,
            stroke.getInt("code"),
            repeats,
            stroke.getInt("meta_state"),
            KeyCharacterMap.VIRTUAL_KEYBOARD,
            0,
            flags,
            InputDevice.SOURCE_KEYBOARD,
        )
    }
}
