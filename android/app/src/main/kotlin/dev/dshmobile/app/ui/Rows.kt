package dev.dshmobile.app.ui

import android.view.View
import android.view.ViewGroup

/** Keeps one child of [parent] for each item, and touches only those that changed, so that selection and focus survive. */
class Rows<T>(
    private val parent: ViewGroup,
    private val key: (T) -> Any,
    private val layout: (T) -> Int,
    private val bind: (View, T) -> Unit,
) {
    private class Row<T>(val view: View, var item: T? = null)

    private var rows = emptyMap<Pair<Any, Int>, Row<T>>()

    fun show(items: List<T>) {
        val wanted = items.associateBy { key(it) to layout(it) }
        (rows - wanted.keys).values.forEach { parent.removeView(it.view) }
        rows = wanted.mapValues { (id, _) -> rows[id] ?: Row(parent.inflate(id.second)) }
        wanted.entries.forEachIndexed { index, (id, item) -> place(rows.getValue(id), item, index) }
    }

    private fun place(row: Row<T>, item: T, index: Int) {
        if (row.item != item) bind(row.view, item)
        row.item = item
        if (parent.getChildAt(index) == row.view) return
        parent.removeView(row.view)
        parent.addView(row.view, index)
    }
}
