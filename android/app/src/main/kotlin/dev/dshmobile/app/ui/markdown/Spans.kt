package dev.dshmobile.app.ui.markdown

import android.content.Context
import android.graphics.Canvas
import android.graphics.Paint
import android.graphics.Typeface
import android.text.SpannableString
import android.text.Spanned
import android.text.style.BackgroundColorSpan
import android.text.style.LeadingMarginSpan
import android.text.style.LineBackgroundSpan
import android.text.style.QuoteSpan
import android.text.style.RelativeSizeSpan
import android.text.style.StrikethroughSpan
import android.text.style.StyleSpan
import android.text.style.TypefaceSpan
import android.text.style.URLSpan
import android.util.TypedValue
import dev.dshmobile.app.R

private const val CODE_SCALE = 0.88f
private const val INDENT_DP = 8
private const val MARKER_SP = 17f
private val TITLE_SCALES = listOf(1.35f, 1.2f, 1.1f)

fun Context.markdownText(source: String): CharSequence {
    val parsed = parseMarkdown(source)
    return SpannableString(parsed.text).apply {
        for ((style, start, end) in parsed.styles) {
            spansOf(style).forEach { setSpan(it, start, end, Spanned.SPAN_EXCLUSIVE_EXCLUSIVE) }
        }
    }
}

private fun Context.spansOf(style: Style): List<Any> {
    val indentPx = (INDENT_DP * resources.displayMetrics.density).toInt()
    val markerPx = TypedValue.applyDimension(TypedValue.COMPLEX_UNIT_SP, MARKER_SP, resources.displayMetrics).toInt()
    return when (style) {
        Style.Plain.BOLD -> listOf(StyleSpan(Typeface.BOLD))

        Style.Plain.ITALIC -> listOf(StyleSpan(Typeface.ITALIC))

        Style.Plain.STRUCK -> listOf(StrikethroughSpan())

        Style.Plain.CODE -> monospace() + BackgroundColorSpan(getColor(R.color.surface))

        Style.Plain.CODE_BLOCK -> monospace() + Band(getColor(R.color.surface)) + LeadingMarginSpan.Standard(indentPx)

        Style.Plain.QUOTE -> listOf(QuoteSpan(getColor(R.color.accent)), LeadingMarginSpan.Standard(indentPx))

        Style.Plain.LIST_ITEM -> listOf(LeadingMarginSpan.Standard(0, markerPx))

        Style.Plain.INNER_LIST -> listOf(LeadingMarginSpan.Standard(markerPx))

        is Style.Title -> listOf(
            StyleSpan(Typeface.BOLD),
            RelativeSizeSpan(TITLE_SCALES.getOrNull(style.level - 1) ?: 1f),
        )

        is Style.Web -> listOf(URLSpan(style.url))
    }
}

private fun monospace(): List<Any> = listOf(TypefaceSpan("monospace"), RelativeSizeSpan(CODE_SCALE))

/** A background as wide as the view, where the framework's own ends with the text. */
private class Band(color: Int) : LineBackgroundSpan {
    private val fill = Paint().also { it.color = color }

    override fun drawBackground(
        canvas: Canvas,
        paint: Paint,
        left: Int,
        right: Int,
        top: Int,
        baseline: Int,
        bottom: Int,
        text: CharSequence,
        start: Int,
        end: Int,
        line: Int,
    ) = canvas.drawRect(left.toFloat(), top.toFloat(), right.toFloat(), bottom.toFloat(), fill)
}
