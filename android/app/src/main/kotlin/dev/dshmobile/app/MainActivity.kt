package dev.dshmobile.app

import android.app.Activity
import android.content.Intent
import android.os.Bundle
import android.view.ViewGroup
import dev.dshmobile.app.data.EXTRA_CHAT
import dev.dshmobile.app.data.EXTRA_DEVICE
import dev.dshmobile.app.ui.BackGesture
import dev.dshmobile.app.ui.Dialogs
import dev.dshmobile.app.ui.NoticeBar
import dev.dshmobile.app.ui.Pickers
import dev.dshmobile.app.ui.Route
import dev.dshmobile.app.ui.Screen
import dev.dshmobile.app.ui.chat.ChatScreen
import dev.dshmobile.app.ui.drawEdgeToEdge
import dev.dshmobile.app.ui.hideKeyboard
import dev.dshmobile.app.ui.list.ListScreen
import dev.dshmobile.app.ui.pairing.PairingScreen
import dev.dshmobile.app.ui.pairing.ScannerScreen
import dev.dshmobile.app.ui.settings.SettingsScreen
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Job
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.collectLatest
import kotlinx.coroutines.flow.combine
import kotlinx.coroutines.launch
import kotlinx.coroutines.supervisorScope

private const val SAVED_ROUTE = "route"
private const val SAVED_SCREEN = "screen"

/** Shows one [Screen] at a time, and lets it read from the computer only while the app is visible. */
class MainActivity : Activity() {
    val app by lazy { App.of(this) }
    val dialogs = Dialogs(this)
    val pickers = Pickers(this)
    val keyboardUp = MutableStateFlow(false)

    private val route = MutableStateFlow<Route>(Route.Home)
    private val back = BackGesture(this) { go(Route.Home) }
    private val noticeBar by lazy { NoticeBar(this) }
    private var screen: Screen? = null
    private var screenKey: Pair<Computer?, Route>? = null
    private var unrestored: Bundle? = null
    private var visible: Job? = null

    fun go(to: Route) {
        app.notice.value = null
        if (to != route.value) unrestored = null
        route.value = to
    }

    override fun onCreate(saved: Bundle?) {
        super.onCreate(saved)
        setContentView(R.layout.main)
        drawEdgeToEdge(findViewById(R.id.root)) { keyboardUp.value = it }
        if (saved == null) return openNotifiedChat(intent)
        route.value = Route.parse(saved.getString(SAVED_ROUTE))
        unrestored = saved.getBundle(SAVED_SCREEN)
        pickers.restore(saved)
    }

    override fun onNewIntent(intent: Intent) = openNotifiedChat(intent)

    override fun onStart() {
        super.onStart()
        app.log.event("foreground", "ok", "foreground" to true)
        visible = app.scope.launch { follow() }
    }

    override fun onStop() {
        app.log.event("foreground", "ok", "foreground" to false)
        visible?.cancel()
        super.onStop()
    }

    override fun onDestroy() {
        dialogs.dismiss()
        super.onDestroy()
    }

    override fun onSaveInstanceState(saved: Bundle) {
        super.onSaveInstanceState(saved)
        saved.putString(SAVED_ROUTE, route.value.saved)
        val current = screen?.takeIf { screenKey?.second == route.value }
        saved.putBundle(SAVED_SCREEN, unrestored ?: current?.let { Bundle().also(it::save) })
        pickers.save(saved)
    }

    override fun onActivityResult(request: Int, result: Int, data: Intent?) {
        if (result == RESULT_OK) pickers.onPicked(request, data)
    }

    override fun onRequestPermissionsResult(request: Int, permissions: Array<String>, results: IntArray) =
        pickers.onPermission(request, results)

    @Deprecated("Android calls this below version 13 only")
    @Suppress("DEPRECATION")
    override fun onBackPressed() = if (route.value == Route.Home) super.onBackPressed() else go(Route.Home)

    // Each job stands alone, so that a full disk in one does not freeze the screen.
    private suspend fun follow() = supervisorScope {
        launch { app.transfers.attend() }
        launch { app.notice.collect(noticeBar::show) }
        launch { app.computer.collectLatest { it?.stayConnected() } }
        // A chat of a computer that is gone must not come back with the next one.
        launch { app.computer.collect { if (it == null && route.value != Route.Scanner) route.value = Route.Home } }
        combine(app.computer, route, ::Pair).collectLatest { key ->
            supervisorScope { present(key, this) }
        }
    }

    private fun present(key: Pair<Computer?, Route>, scope: CoroutineScope) {
        if (key != screenKey) replaceScreen(screenFor(key.first, key.second))
        screenKey = key
        back.intercept(key.second != Route.Home)
        screen?.start(scope)
    }

    private fun replaceScreen(next: Screen) {
        dialogs.dismiss()
        screen?.view?.hideKeyboard()
        screen = next
        unrestored?.let(next::restore)
        unrestored = null
        findViewById<ViewGroup>(R.id.screen).apply { removeAllViews() }.addView(next.view)
    }

    private fun screenFor(computer: Computer?, route: Route): Screen = when {
        computer == null -> if (route == Route.Scanner) ScannerScreen(this) else PairingScreen(this)
        route is Route.Chat -> ChatScreen(this, computer, route.chatId)
        route == Route.Settings -> SettingsScreen(this, computer)
        else -> ListScreen(this, computer)
    }

    // Opening the app from the list of recent ones repeats the intent that first started it.
    private fun openNotifiedChat(intent: Intent) {
        if (intent.flags and Intent.FLAG_ACTIVITY_LAUNCHED_FROM_HISTORY != 0) return
        val chatId = intent.getStringExtra(EXTRA_CHAT) ?: return
        val deviceId = app.computer.value?.pairing?.deviceId ?: return
        if (intent.getStringExtra(EXTRA_DEVICE) != deviceId) return
        // Also if that chat is the open one, since what the user left over it would hide the news.
        dialogs.dismiss()
        unrestored = null
        go(Route.Chat(chatId))
    }
}
