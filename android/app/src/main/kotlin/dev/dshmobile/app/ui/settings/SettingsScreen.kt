package dev.dshmobile.app.ui.settings

import android.app.NotificationManager
import android.content.Intent
import android.provider.Settings
import android.widget.Switch
import dev.dshmobile.app.Computer
import dev.dshmobile.app.MainActivity
import dev.dshmobile.app.R
import dev.dshmobile.app.api.Capabilities
import dev.dshmobile.app.ui.Route
import dev.dshmobile.app.ui.Screen
import dev.dshmobile.app.ui.child
import dev.dshmobile.app.ui.describe
import dev.dshmobile.app.ui.label
import dev.dshmobile.app.ui.onTap
import dev.dshmobile.app.ui.say
import dev.dshmobile.app.ui.shown
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.launch

class SettingsScreen(activity: MainActivity, private val computer: Computer) : Screen(activity, R.layout.settings) {
    private val app = activity.app

    init {
        view.onTap(R.id.back) { activity.go(Route.Home) }
        view.onTap(R.id.notifications_allow) { openSystemSettings() }
        view.onTap(R.id.remove_connection) { confirmRemoval() }
        view.label(R.id.settings_identity).say(activity.describe(computer.pairing.endpoint))
        val phone = activity.getString(R.string.this_phone, computer.pairing.deviceName, computer.pairing.deviceId)
        view.label(R.id.settings_phone).say(phone)
        view.findViewById<Switch>(R.id.notifications_switch).apply {
            isChecked = app.settings.value.notifications
            setOnCheckedChangeListener { _, on -> app.scope.launch { app.switchNotifications(on) } }
        }
    }

    override fun start(scope: CoroutineScope) {
        val allowed = activity.getSystemService(NotificationManager::class.java).areNotificationsEnabled()
        scope.launch {
            app.settings.state.collect {
                view.child(R.id.notifications_blocked).shown = it.notifications && !allowed
            }
        }
        scope.launch { computer.directory.catalog.collect { show(it?.host) } }
    }

    private fun show(host: Capabilities?) {
        val appVersion = activity.packageManager.getPackageInfo(activity.packageName, 0).versionName
        val hostVersions = host?.let { activity.getString(R.string.host_versions, it.hostVersion, it.upstreamVersion) }
        view.label(R.id.settings_host).say(host?.hostName ?: computer.pairing.hostName)
        val versions = listOfNotNull(activity.getString(R.string.app_version, appVersion), hostVersions)
        view.label(R.id.settings_versions).say(versions.joinToString("\n"))
        view.child(R.id.notifications_unsupported).shown = host?.capabilities?.promptOutcomes == false
    }

    private fun openSystemSettings() = activity.startActivity(
        Intent(Settings.ACTION_APP_NOTIFICATION_SETTINGS).putExtra(Settings.EXTRA_APP_PACKAGE, activity.packageName),
    )

    private fun confirmRemoval() =
        activity.dialogs.confirm(R.string.remove_title, R.string.remove_warning, R.string.remove) {
            app.scope.launch {
                app.unpair()
                activity.go(Route.Home)
            }
        }
}
