package dev.dshmobile.app.ui

import android.graphics.Rect
import android.text.Editable
import android.text.TextWatcher
import android.view.LayoutInflater
import android.view.View
import android.view.ViewGroup
import android.view.inputmethod.InputMethodManager
import android.widget.EditText
import android.widget.TextView

private const val DISABLED_ALPHA = 0.38f

var View.shown: Boolean
    get() = visibility == View.VISIBLE
    set(value) {
        visibility = if (value) View.VISIBLE else View.GONE
    }

fun View.enable(on: Boolean) {
    isEnabled = on
    alpha = if (on) 1f else DISABLED_ALPHA
}

fun View.child(id: Int): View = findViewById(id)

fun View.label(id: Int): TextView = findViewById(id)

fun View.onTap(id: Int, action: (View) -> Unit): View = child(id).apply { setOnClickListener(action) }

/** Hides the view when there is nothing to say. Setting the same text again would make a screen reader repeat it. */
fun TextView.say(words: String?) {
    shown = !words.isNullOrEmpty()
    if (text.toString() != words.orEmpty()) text = words
}

fun ViewGroup.inflate(layout: Int): View = LayoutInflater.from(context).inflate(layout, this, false)

/** Once it has been laid out. */
fun View.scrollIntoView() = post { requestRectangleOnScreen(Rect(0, 0, width, height), true) }

fun View.hideKeyboard() {
    context.getSystemService(InputMethodManager::class.java).hideSoftInputFromWindow(windowToken, 0)
}

fun EditText.onEdit(action: (String) -> Unit) = addTextChangedListener(
    object : TextWatcher {
        override fun beforeTextChanged(text: CharSequence, start: Int, count: Int, after: Int) = Unit

        override fun onTextChanged(text: CharSequence, start: Int, before: Int, count: Int) = Unit

        override fun afterTextChanged(text: Editable) = action(text.toString())
    },
)

/** Leaves the cursor alone when the field already holds [value]. */
fun EditText.hold(value: String) {
    if (text.toString() == value) return
    setText(value)
    setSelection(length())
}
