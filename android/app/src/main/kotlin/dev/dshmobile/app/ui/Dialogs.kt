package dev.dshmobile.app.ui

import android.app.AlertDialog
import android.content.Context
import dev.dshmobile.app.R

/** At most one dialog, which closes with the screen that opened it. */
class Dialogs(private val context: Context) {
    private var current: AlertDialog? = null

    fun show(title: CharSequence, build: AlertDialog.Builder.() -> Unit): AlertDialog {
        dismiss()
        val builder = AlertDialog.Builder(context).setTitle(title).setNegativeButton(R.string.cancel) { it, _ ->
            it.cancel()
        }
        return builder.apply(build).show().also { current = it }
    }

    fun confirm(title: Int, message: Int, action: Int, onConfirmed: () -> Unit) {
        show(context.getString(title)) { setMessage(message).setPositiveButton(action) { _, _ -> onConfirmed() } }
    }

    /** [current] is marked, if given. */
    fun <T> choose(title: Int, choices: List<T>, label: (T) -> String, current: T? = null, onChosen: (T) -> Unit) {
        show(context.getString(title)) {
            setSingleChoiceItems(choices.map(label).toTypedArray(), choices.indexOf(current)) { dialog, index ->
                dialog.dismiss()
                onChosen(choices[index])
            }
        }
    }

    fun dismiss() {
        current?.dismiss()
        current = null
    }
}
