package dev.dshmobile.app.ui

import android.annotation.TargetApi
import android.app.Activity
import android.os.Build
import android.view.View
import android.view.WindowInsets

/** Pads [root] for the system bars, the cutout and the keyboard. Below Android 11 the window does that itself. */
fun Activity.drawEdgeToEdge(root: View, onKeyboard: (up: Boolean) -> Unit) {
    if (Build.VERSION.SDK_INT >= 30) padForInsets(root, onKeyboard)
}

@TargetApi(30)
@Suppress("DEPRECATION")
private fun Activity.padForInsets(root: View, onKeyboard: (up: Boolean) -> Unit) {
    window.setDecorFitsSystemWindows(false)
    root.setOnApplyWindowInsetsListener { view, insets -> pad(view, insets, onKeyboard) }
}

@TargetApi(30)
private fun pad(view: View, insets: WindowInsets, onKeyboard: (up: Boolean) -> Unit): WindowInsets {
    val covered = insets.getInsets(
        WindowInsets.Type.systemBars() or WindowInsets.Type.displayCutout() or WindowInsets.Type.ime(),
    )
    view.setPadding(covered.left, covered.top, covered.right, covered.bottom)
    onKeyboard(insets.isVisible(WindowInsets.Type.ime()))
    return WindowInsets.CONSUMED
}
