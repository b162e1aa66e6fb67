package dev.dshmobile.runtime.screen

import android.graphics.Point
import android.graphics.Rect
import android.view.View
import android.view.WindowManager
import android.view.WindowManagerGlobal
import org.json.JSONObject
import org.robolectric.RuntimeEnvironment
import org.robolectric.shadow.api.Shadow
import org.robolectric.shadows.ShadowDisplay
import org.robolectric.shadows.ShadowViewRootImpl
import org.robolectric.util.ReflectionHelpers

/** The screen and the app's windows on it. */
object Display {
    @Suppress("DEPRECATION")
    val size: Point get() = Point().also(ShadowDisplay.getDefaultDisplay()::getRealSize)

    /** From the bottom up. */
    val windows: List<View>
        get() = WindowManagerGlobal.getInstance().windowViews.filter { it.isAttachedToWindow && it.isShown }

    /** The one that keys go to, and that UiAutomator sees. */
    val topWindow: View?
        get() = windows.lastOrNull { !it.hasFlag(WindowManager.LayoutParams.FLAG_NOT_FOCUSABLE) }

    /** Views that changed since the last frame have no place on the screen yet. */
    val awaitsLayout: Boolean
        get() = WindowManagerGlobal.getInstance().windowViews.any { window ->
            val root = window.viewRootImpl
            window.isLayoutRequested && root != null && ReflectionHelpers.getField<Boolean>(root, "mTraversalScheduled")
        }

    /** Robolectric gives the focus to activities, and never to a dialog or a menu. */
    fun refocus() {
        val top = topWindow
        for (window in windows.filter { it.hasWindowFocus() != (it === top) }) {
            window.viewRootImpl?.let { root ->
                root.windowFocusChanged(window === top)
                ReflectionHelpers.callInstanceMethod<Any?>(root, "handleWindowFocusChanged")
            }
        }
    }

    fun configure(configuration: JSONObject) {
        RuntimeEnvironment.setQualifiers(configuration.getString("qualifiers"))
        RuntimeEnvironment.setFontScale(configuration.getDouble("font_scale").toFloat())
    }

    fun resize(window: View) {
        window.viewRootImpl?.let { Shadow.extract<ShadowViewRootImpl>(it).callDispatchResized() }
    }

    /** So that an app which draws edge to edge gets insets to pad for. */
    fun addSystemBars() {
        val type = Class.forName("org.robolectric.shadows.SystemUi")
        val bars = ReflectionHelpers.callStaticMethod<Any>(type, "systemUiForDefaultDisplay")
        val behaviours = listOf("STANDARD_STATUS_BAR", "GESTURAL_NAVIGATION")
            .map { ReflectionHelpers.getStaticField<Any>(type, it) }
        type.methods.first {
            it.name == "setBehavior"
        }.apply { isAccessible = true }.invoke(bars, *behaviours.toTypedArray())
    }
}

internal val View.windowAttributes get() = layoutParams as WindowManager.LayoutParams

/** Where a window lies on the screen. */
internal val View.frame get() = locationOnScreen.let { (left, top) -> Rect(left, top, left + width, top + height) }

internal fun View.hasFlag(flag: Int): Boolean = windowAttributes.flags and flag != 0
