package dev.dshmobile.app.ui

import android.app.AlertDialog
import android.content.Context
import android.view.View
import android.widget.ArrayAdapter
import android.widget.PopupMenu
import dev.dshmobile.app.R

private const val CHOICE_INSET_DP = 18

/** At most one dialog or menu, which closes with the screen that opened it. */
class Dialogs(private val context: Context) {
    private var close: (() -> Unit)? = null

    fun show(title: CharSequence, build: AlertDialog.Builder.() -> Unit): AlertDialog {
        dismiss()
        val builder = AlertDialog.Builder(context).setTitle(title).setNegativeButton(R.string.cancel) { it, _ ->
            it.cancel()
        }
        return builder.apply(build).show().also { close = it::dismiss }
    }

    fun confirm(title: Int, message: Int, action: Int, onConfirmed: () -> Unit) {
        show(context.getString(title)) { setMessage(message).setPositiveButton(action) { _, _ -> onConfirmed() } }
    }

    /** [current] is marked, if given. */
    fun <T> choose(title: Int, choices: List<T>, label: (T) -> String, current: T? = null, onChosen: (T) -> Unit) {
        val dialog = show(context.getString(title)) {
            val rows = ArrayAdapter(this.context, R.layout.choice, choices.map(label))
            setSingleChoiceItems(rows, choices.indexOf(current)) { dialog, index ->
                dialog.dismiss()
                onChosen(choices[index])
            }
        }
        val insetPx = (CHOICE_INSET_DP * context.resources.displayMetrics.density).toInt()
        dialog.listView.apply { setPadding(insetPx, paddingTop, insetPx, paddingBottom) }
    }

    fun menu(anchor: View, choices: List<Pair<String, () -> Unit>>) {
        dismiss()
        val popup = PopupMenu(context, anchor)
        for ((title, action) in choices) {
            popup.menu.add(title).setOnMenuItemClickListener {
                action()
                true
            }
        }
        popup.show()
        close = popup::dismiss
    }

    fun dismiss() {
        close?.invoke()
        close = null
    }
}
