package dev.dshmobile.runtime.screen

import android.app.WindowConfiguration.WINDOWING_MODE_FULLSCREEN
import android.graphics.Rect
import android.view.IWindow
import android.view.IWindowSession
import android.view.WindowInsets
import android.view.WindowLayout
import android.view.WindowManager.LayoutParams.FIRST_SUB_WINDOW
import android.view.WindowManager.LayoutParams.LAST_SUB_WINDOW
import android.view.WindowManagerGlobal
import android.view.WindowRelayoutResult
import org.robolectric.shadows.ShadowWindowManagerGlobal
import org.robolectric.util.ReflectionHelpers
import java.lang.reflect.Proxy

/** What Robolectric's window manager leaves undone: ending a drag, and placing a popup by its parent window. */
object WindowSession {
    fun install() {
        val plain = WindowManagerGlobal.getWindowSession()
        val type = IWindowSession::class.java
        val session = Proxy.newProxyInstance(type.classLoader, arrayOf(type)) { _, method, given ->
            val arguments = given.orEmpty()
            when (method.name) {
                "reportDropResult" -> DragAndDrop.end(arguments[1] as Boolean)
                "cancelDragAndDrop" -> DragAndDrop.end(dropped = false)
                else -> method.invoke(plain, *arguments).also { if (method.name == "relayout") place(arguments) }
            }
        }
        ReflectionHelpers.setStaticField(ShadowWindowManagerGlobal::class.java, "windowSession", session)
    }

    private fun place(arguments: Array<out Any?>) {
        val windows = WindowManagerGlobal.getInstance().windowViews.associateBy { it.windowToken }
        val attributes = windows[(arguments[0] as IWindow).asBinder()]?.viewRootImpl?.mWindowAttributes ?: return
        if (attributes.type !in FIRST_SUB_WINDOW..LAST_SUB_WINDOW) return
        val parent = windows[attributes.token] ?: return
        val result = arguments.last() as WindowRelayoutResult
        val screen = Display.size.let { Rect(0, 0, it.x, it.y) }
        result.frames.attachedFrame = parent.frame
        WindowLayout().computeFrames(
            attributes, result.insetsState, screen, screen, WINDOWING_MODE_FULLSCREEN,
            arguments[2] as Int, arguments[3] as Int, WindowInsets.Type.defaultVisible(), 1f, result.frames,
        )
    }
}
