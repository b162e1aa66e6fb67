package dev.dshmobile.app.ui

import android.annotation.TargetApi
import android.app.Activity
import android.os.Build
import android.window.OnBackInvokedCallback
import android.window.OnBackInvokedDispatcher

/** Takes Back only where it stays inside the app, so that the system can preview leaving it. */
class BackGesture(private val activity: Activity, private val onBack: () -> Unit) {
    private var unregister: (() -> Unit)? = null

    fun intercept(wanted: Boolean) {
        if (Build.VERSION.SDK_INT < 33 || wanted == (unregister != null)) return
        unregister?.invoke()
        unregister = if (wanted) Registration(activity, onBack)::cancel else null
    }
}

@TargetApi(33)
private class Registration(activity: Activity, private val onBack: () -> Unit) : OnBackInvokedCallback {
    private val dispatcher = activity.onBackInvokedDispatcher

    init {
        dispatcher.registerOnBackInvokedCallback(OnBackInvokedDispatcher.PRIORITY_DEFAULT, this)
    }

    override fun onBackInvoked() = onBack()

    fun cancel() = dispatcher.unregisterOnBackInvokedCallback(this)
}
