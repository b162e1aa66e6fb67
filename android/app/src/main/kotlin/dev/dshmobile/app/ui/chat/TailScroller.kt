package dev.dshmobile.app.ui.chat

import android.content.Context
import android.util.AttributeSet
import android.widget.ScrollView

private const val NEAR_END_DP = 24

/** Stays at the end while an answer streams in, unless the user has scrolled up to read. */
class TailScroller(context: Context, attributes: AttributeSet) : ScrollView(context, attributes) {
    private var following = true
    private var layingOut = false

    private val endY get() = maxOf(0, getChildAt(0).height - height)

    fun followTail() {
        following = true
        scrollTo(0, endY)
    }

    override fun onLayout(changed: Boolean, left: Int, top: Int, right: Int, bottom: Int) {
        layingOut = true
        super.onLayout(changed, left, top, right, bottom)
        if (following && findFocus()?.onCheckIsTextEditor() != true) scrollTo(0, endY)
        layingOut = false
    }

    override fun onScrollChanged(x: Int, y: Int, oldX: Int, oldY: Int) {
        super.onScrollChanged(x, y, oldX, oldY)
        if (!layingOut) following = endY - y <= NEAR_END_DP * resources.displayMetrics.density
    }
}
