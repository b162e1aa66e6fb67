package dev.dshmobile.runtime.screen

import android.content.res.Resources
import android.graphics.Rect
import android.text.method.PasswordTransformationMethod
import android.view.View
import android.view.ViewGroup
import android.widget.AdapterView
import android.widget.Checkable
import android.widget.EditText
import android.widget.TextView
import dev.dshmobile.runtime.link.json
import org.json.JSONArray
import org.json.JSONObject
import java.util.WeakHashMap

/** The views that a user can see, as an accessibility service is told of them. */
object Hierarchy {
    private val handles = WeakHashMap<View, Int>()
    private val virtualHandles = WeakHashMap<View, HashMap<Int, Int>>()
    private var lastHandle = 0

    /** The views on the screen that have shown virtual nodes. */
    val virtualHosts: List<View> get() = virtualHandles.keys.filter { it.isAttachedToWindow && it.isShown }

    fun ofTopWindow(): JSONObject? = Display.topWindow?.let(::describe)

    /** Null once the view has left the screen. */
    fun find(handle: Int): View? = handles.entries.find { it.value == handle }?.key
        ?.takeIf { it.rootView === Display.topWindow && visibleBounds(it) != null }

    fun findVirtual(handle: Int): VirtualNode? = virtualHandles.entries
        .firstNotNullOfOrNull { (host, ids) ->
            ids.entries.find { it.value == handle }?.let { VirtualNode.of(host, it.key) }
        }
        ?.takeIf { it.host.rootView === Display.topWindow && it.bounds != null }

    /** Of a view or a virtual node. Null once it has left the screen. */
    fun boundsOf(handle: Int): Rect? = find(handle)?.let(::visibleBounds) ?: findVirtual(handle)?.bounds

    fun visibleBounds(view: View): Rect? {
        val bounds = Rect()
        if (!view.isShown || view.alpha == 0f || !view.getGlobalVisibleRect(bounds)) return null
        val (left, top) = view.rootView.locationOnScreen
        return bounds.apply { offset(left, top) }
    }

    private fun describe(view: View): JSONObject? {
        val bounds = visibleBounds(view) ?: return null
        if (view.accessibilityNodeProvider != null) Frames.draw(view)
        VirtualNode.of(view)?.let { return describe(it, handleOf(view), bounds) }
        val text = view as? TextView
        val inList = (view.parent as? AdapterView<*>)?.onItemClickListener != null
        return json(
            "handle" to handleOf(view),
            "class_name" to view.accessibilityClassName.toString(),
            "bounds" to listOf(bounds.left, bounds.top, bounds.right, bounds.bottom),
            "resource_id" to resourceName(view),
            "text" to text?.let(::shownText).orEmpty(),
            "hint" to text?.hint?.toString(),
            "description" to view.contentDescription?.toString(),
            "states" to states(view, inList).filterValues { it }.keys,
            "scrolls" to scrolls(view).filterValues { it }.keys,
            "children" to children(view).mapNotNull(::describe),
        )
    }

    private fun describe(node: VirtualNode, handle: Int, bounds: Rect): JSONObject {
        val children = node.children.mapNotNull { child ->
            if (child is VirtualNode) {
                child.bounds?.let {
                    describe(child, handleOf(child), it)
                }
            } else {
                describe(child as View)
            }
        }
        return node.describe()
            .put("handle", handle)
            .put("bounds", JSONArray(listOf(bounds.left, bounds.top, bounds.right, bounds.bottom)))
            .put("children", JSONArray(children))
    }

    private fun handleOf(view: View) = handles.getOrPut(view) { ++lastHandle }

    private fun handleOf(node: VirtualNode) =
        virtualHandles.getOrPut(node.host, ::HashMap).getOrPut(node.id) { ++lastHandle }

    private fun states(view: View, inList: Boolean) = mapOf(
        "checkable" to (view is Checkable),
        "checked" to (view is Checkable && view.isChecked),
        "clickable" to (view.isClickable || inList),
        "editable" to (view is EditText),
        "enabled" to view.isEnabled,
        "focusable" to view.isFocusable,
        "focused" to view.isFocused,
        "long-clickable" to view.isLongClickable,
        "password" to (view is TextView && view.transformationMethod is PasswordTransformationMethod),
        "selected" to view.isSelected,
    )

    private fun scrolls(view: View) = mapOf(
        "up" to view.canScrollVertically(-1),
        "down" to view.canScrollVertically(1),
        "left" to view.canScrollHorizontally(-1),
        "right" to view.canScrollHorizontally(1),
    )

    private fun children(view: View): List<View> = if (view is ViewGroup) ReadingOrder.of(view) else emptyList()

    /** An empty field reads as its hint, and a password as dots. */
    private fun shownText(view: TextView): String? = when {
        view.text.isNullOrEmpty() -> view.hint
        else -> view.transformationMethod?.getTransformation(view.text, view) ?: view.text
    }?.toString()

    private fun resourceName(view: View): String? = try {
        if (Resources.resourceHasPackage(view.id) &&
            view.id != View.NO_ID
        ) {
            view.resources.getResourceName(view.id)
        } else {
            null
        }
    } catch (_: Resources.NotFoundException) {
        null
    }
}
