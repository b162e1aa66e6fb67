package dev.dshmobile.app.ui

import android.content.Context
import android.util.AttributeSet
import android.widget.ScrollView

private const val MAX_SHARE = 0.45

/** Takes at most part of the height on offer, so the rest stays reachable in landscape and with large fonts. */
class Dock(context: Context, attributes: AttributeSet) : ScrollView(context, attributes) {
    override fun onMeasure(widthSpec: Int, heightSpec: Int) {
        val height = (MeasureSpec.getSize(heightSpec) * MAX_SHARE).toInt()
        super.onMeasure(widthSpec, MeasureSpec.makeMeasureSpec(height, MeasureSpec.AT_MOST))
    }
}
