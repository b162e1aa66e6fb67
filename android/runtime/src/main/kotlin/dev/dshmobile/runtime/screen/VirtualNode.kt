package dev.dshmobile.runtime.screen

import android.graphics.Rect
import android.os.Bundle
import android.view.View
import android.view.ViewGroup
import android.view.accessibility.AccessibilityNodeInfo
import android.view.accessibility.AccessibilityNodeInfo.AccessibilityAction
import android.view.accessibility.AccessibilityNodeProvider
import dev.dshmobile.runtime.link.json
import org.json.JSONObject

/** An element that is no view. Compose and the date pickers draw theirs in one view, and describe them on request. */
class VirtualNode private constructor(val host: View, val id: Int, private val info: AccessibilityNodeInfo) {
    /** Null if none of it is on the screen. */
    val bounds: Rect?
        get() {
            val own = Rect().also(info::getBoundsInScreen)
            return Hierarchy.visibleBounds(host)?.takeIf { info.isVisibleToUser && it.intersect(own) && !it.isEmpty }
        }

    /** Each is a [VirtualNode], or a [View] that the host has placed among them. */
    val children: List<Any>
        get() = (0 until (info.childNodeIds?.size() ?: 0)).map(info::getChildId).mapNotNull { child ->
            val view = host.descendant(AccessibilityNodeInfo.getAccessibilityViewId(child))
            val id = AccessibilityNodeInfo.getVirtualDescendantId(child)
            if (id == AccessibilityNodeProvider.HOST_VIEW_ID) view else view?.let { of(it, id) }
        }

    fun perform(action: Int, arguments: Bundle) = host.accessibilityNodeProvider.performAction(id, action, arguments)

    fun describe(): JSONObject = json(
        "class_name" to (info.className ?: View::class.java.name).toString(),
        "resource_id" to info.viewIdResourceName,
        "text" to info.text?.toString().orEmpty(),
        "hint" to info.hintText?.toString(),
        "description" to info.contentDescription?.toString(),
        "states" to states().filterValues { it }.keys,
        "scrolls" to scrolls(),
    )

    @Suppress("DEPRECATION")
    private fun states() = mapOf(
        "checkable" to info.isCheckable,
        "checked" to info.isChecked,
        "clickable" to info.isClickable,
        "editable" to (AccessibilityAction.ACTION_SET_TEXT in info.actionList),
        "enabled" to info.isEnabled,
        "focusable" to info.isFocusable,
        "focused" to info.isFocused,
        "long-clickable" to info.isLongClickable,
        "password" to info.isPassword,
        "selected" to info.isSelected,
    )

    /** A node that names no direction is taken to scroll as a page does. */
    private fun scrolls(): List<String> =
        info.actionList.mapNotNull(DIRECTIONS::get).ifEmpty { info.actionList.mapNotNull(ALONG_THE_PAGE::get) }

    companion object {
        private val DIRECTIONS = mapOf(
            AccessibilityAction.ACTION_SCROLL_UP to "up",
            AccessibilityAction.ACTION_SCROLL_DOWN to "down",
            AccessibilityAction.ACTION_SCROLL_LEFT to "left",
            AccessibilityAction.ACTION_SCROLL_RIGHT to "right",
        )
        private val ALONG_THE_PAGE = mapOf(
            AccessibilityAction.ACTION_SCROLL_BACKWARD to "up",
            AccessibilityAction.ACTION_SCROLL_FORWARD to "down",
        )

        fun of(host: View, id: Int = AccessibilityNodeProvider.HOST_VIEW_ID): VirtualNode? =
            host.accessibilityNodeProvider?.createAccessibilityNodeInfo(id)?.let { VirtualNode(host, id, it) }
    }
}

private fun View.descendant(id: Int): View? = when {
    accessibilityViewId == id -> this
    this is ViewGroup -> (0 until childCount).firstNotNullOfOrNull { getChildAt(it).descendant(id) }
    else -> null
}
