package dev.dshmobile.app.ui.chat

import android.content.Context
import android.util.AttributeSet
import android.view.View
import android.widget.ScrollView
import dev.dshmobile.app.ui.shown

private const val NEAR_END_DP = 24

/** Stays at the end while an answer streams in, unless the user has scrolled up to read. */
class TailScroller(context: Context, attributes: AttributeSet) : ScrollView(context, attributes) {
    private var following = true
    private var layingOut = false

    /** While this child of the content shows, following stops at its top, so that it is read from its beginning. */
    var anchor: View? = null

    private val endY: Int
        get() = (getChildAt(0).height - height).coerceIn(0, anchor?.takeIf { it.shown }?.top ?: Int.MAX_VALUE)

    fun followTail() {
        following = true
        scrollTo(0, endY)
    }

    override fun onLayout(changed: Boolean, left: Int, top: Int, right: Int, bottom: Int) {
        layingOut = true
        super.onLayout(changed, left, top, right, bottom)
        if (following && scrollY < endY && findFocus()?.onCheckIsTextEditor() != true) scrollTo(0, endY)
        layingOut = false
    }

    override fun onScrollChanged(x: Int, y: Int, oldX: Int, oldY: Int) {
        super.onScrollChanged(x, y, oldX, oldY)
        if (!layingOut) following = endY - y <= NEAR_END_DP * resources.displayMetrics.density
    }
}
