package dev.dshmobile.app.ui.settings

import android.widget.Switch
import dev.dshmobile.app.Computer
import dev.dshmobile.app.MainActivity
import dev.dshmobile.app.R
import dev.dshmobile.app.storage.StorageFailure
import dev.dshmobile.app.ui.Route
import dev.dshmobile.app.ui.Screen
import dev.dshmobile.app.ui.child
import dev.dshmobile.app.ui.describe
import dev.dshmobile.app.ui.label
import dev.dshmobile.app.ui.onTap
import dev.dshmobile.app.ui.say
import dev.dshmobile.app.ui.shown
import kotlinx.coroutines.launch

class SettingsScreen(activity: MainActivity, private val computer: Computer) : Screen(activity, R.layout.settings) {
    private val app = activity.app
    private val appVersion = activity.packageManager.getPackageInfo(activity.packageName, 0).versionName

    override val changes = listOf(app.settings.state, computer.directory.catalog)

    init {
        view.onTap(R.id.back) { activity.go(Route.Home) }
        view.onTap(R.id.notifications_allow) { activity.pickers.notificationSettings() }
        view.onTap(R.id.remove_connection) { confirmRemoval() }
        view.label(R.id.settings_identity).say(activity.describe(computer.pairing.endpoint))
        val phone = activity.getString(R.string.this_phone, computer.pairing.deviceName, computer.pairing.deviceId)
        view.label(R.id.settings_phone).say(phone)
        view.findViewById<Switch>(R.id.notifications_switch).apply {
            isChecked = app.settings.value.notifications
            setOnCheckedChangeListener { _, on -> app.scope.launch { store(this@apply, on) } }
        }
    }

    override fun show() {
        val host = computer.directory.catalog.value?.host
        view.child(R.id.notifications_blocked).shown = computer.watches.alertsBlocked
        val hostVersions = host?.let { activity.getString(R.string.host_versions, it.hostVersion, it.upstreamVersion) }
        view.label(R.id.settings_host).say(host?.hostName ?: computer.pairing.hostName)
        val versions = listOfNotNull(activity.getString(R.string.app_version, appVersion), hostVersions)
        view.label(R.id.settings_versions).say(versions.joinToString("\n"))
        view.child(R.id.notifications_unsupported).shown = host?.capabilities?.promptOutcomes == false
    }

    private suspend fun store(switch: Switch, on: Boolean) = try {
        app.switchNotifications(on)
    } catch (failure: StorageFailure) {
        switch.isChecked = app.settings.value.notifications
        throw failure
    }

    private fun confirmRemoval() =
        activity.dialogs.confirm(R.string.remove_title, R.string.remove_warning, R.string.remove) {
            app.scope.launch {
                app.unpair()
                activity.go(Route.Home)
            }
        }
}
