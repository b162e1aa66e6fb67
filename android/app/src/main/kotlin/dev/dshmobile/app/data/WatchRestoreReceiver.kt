package dev.dshmobile.app.data

import android.content.BroadcastReceiver
import android.content.Context
import android.content.Intent
import dev.dshmobile.app.App

private val RESTORING_ACTIONS = setOf(Intent.ACTION_BOOT_COMPLETED, Intent.ACTION_MY_PACKAGE_REPLACED)

/** Resumes watching after a reboot or an update of the app. It never sends a prompt again. */
class WatchRestoreReceiver : BroadcastReceiver() {
    override fun onReceive(context: Context, intent: Intent) {
        if (intent.action in RESTORING_ACTIONS) App.of(context).computer.value?.watches?.resume()
    }
}
