package dev.dshmobile.app.ui.list

import android.os.Bundle
import android.widget.EditText
import android.widget.ListView
import dev.dshmobile.app.Computer
import dev.dshmobile.app.MainActivity
import dev.dshmobile.app.Notice
import dev.dshmobile.app.R
import dev.dshmobile.app.api.Command
import dev.dshmobile.app.api.HostFailure
import dev.dshmobile.app.api.Workspace
import dev.dshmobile.app.chats.Catalog
import dev.dshmobile.app.chats.Link
import dev.dshmobile.app.ui.Route
import dev.dshmobile.app.ui.Screen
import dev.dshmobile.app.ui.StatusBars
import dev.dshmobile.app.ui.child
import dev.dshmobile.app.ui.enable
import dev.dshmobile.app.ui.hold
import dev.dshmobile.app.ui.label
import dev.dshmobile.app.ui.onEdit
import dev.dshmobile.app.ui.onTap
import dev.dshmobile.app.ui.say
import dev.dshmobile.app.ui.shown
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.collectLatest
import kotlinx.coroutines.flow.combine
import kotlinx.coroutines.flow.distinctUntilChanged
import kotlinx.coroutines.launch

private const val SAVED_QUERY = "query"
private const val SAVED_WORKSPACE = "workspace"
private const val SAVED_OLDER = "older"
private const val SAVED_PLACE = "place"
private const val MAX_SAVED_QUERY_CHARS = 1_000

class ListScreen(activity: MainActivity, private val computer: Computer) : Screen(activity, R.layout.chat_list) {
    private val directory = computer.directory
    private val bars = StatusBars(activity, computer, view)
    private val rows = SessionRows { activity.go(Route.Chat(it.id)) }
    private val query = MutableStateFlow("")
    private val olderWanted = MutableStateFlow(false)
    private val readingOlder = MutableStateFlow(false)
    private val workspaceId = computer.workspaceFilter
    private val list = view.findViewById<ListView>(R.id.chat_list)
    private val search = view.findViewById<EditText>(R.id.chat_search)

    /** The first row that showed and its top, until the list is long enough to return there. */
    private var place: IntArray? = null

    override val changes =
        listOf(directory.catalog, directory.link, query, workspaceId, olderWanted, readingOlder) +
            listOf(computer.commands.unresolved, computer.unsent.changes)

    init {
        list.adapter = rows
        search.onEdit { query.value = it }
        view.onTap(R.id.open_settings) { activity.go(Route.Settings) }
        view.onTap(R.id.new_chat) { directory.catalog.value?.let(::chooseWorkspace) }
        view.onTap(R.id.show_older) { olderWanted.value = true }
        view.onTap(R.id.workspace_filter) { activity.dialogs.menu(it, filterChoices()) }
    }

    override fun work(scope: CoroutineScope) {
        scope.launch { directory.keepListFresh() }
        scope.launch { askToNotifyOnce() }
        scope.launch { readOlderOnDemand() }
        scope.launch { computer.createdChats.collect { activity.go(Route.Chat(it)) } }
    }

    override fun save(state: Bundle) {
        state.putString(SAVED_QUERY, query.value.take(MAX_SAVED_QUERY_CHARS))
        state.putString(SAVED_WORKSPACE, workspaceId.value)
        state.putBoolean(SAVED_OLDER, olderWanted.value)
        state.putIntArray(SAVED_PLACE, place ?: intArrayOf(list.firstVisiblePosition, list.getChildAt(0)?.top ?: 0))
    }

    override fun restore(state: Bundle) {
        search.hold(state.getString(SAVED_QUERY).orEmpty())
        workspaceId.value = state.getString(SAVED_WORKSPACE)
        olderWanted.value = state.getBoolean(SAVED_OLDER)
        place = state.getIntArray(SAVED_PLACE)
    }

    override fun show() {
        bars.show(directory.link.value)
        val catalog = directory.catalog.value
        val found = catalog?.search(query.value, workspaceId.value).orEmpty()
        rows.show(found, catalog?.workspaces.orEmpty(), computer.unsent.chatIds)
        place?.takeIf { it[0] < found.size || catalog?.complete == true }?.let { (first, topPx) ->
            list.setSelectionFromTop(first, topPx - list.paddingTop)
            place = null
        }
        view.label(R.id.host_name).say(catalog?.host?.hostName ?: computer.pairing.hostName)
        view.label(R.id.list_empty).say(if (found.isEmpty()) emptyText(catalog)?.let(activity::getString) else null)
        view.label(R.id.workspace_filter).say(filterName(catalog))
        view.child(R.id.demo_badge).shown = catalog?.host?.demo == true
        view.label(R.id.show_older).apply {
            val offer = R.string.show_older.takeIf { catalog?.complete == false && !olderWanted.value }
            say((if (readingOlder.value) R.string.reading_older else offer)?.let(activity::getString))
            enable(!readingOlder.value)
        }
        val canCreate = catalog?.let(::writable)?.isNotEmpty() == true && computer.commands.unresolved.value == null
        view.child(R.id.new_chat).enable(canCreate)
    }

    private fun emptyText(catalog: Catalog?): Int? = when {
        catalog == null -> R.string.connecting.takeUnless { directory.link.value is Link.Offline }
        !catalog.complete -> null
        query.value.isBlank() -> R.string.no_chats
        else -> R.string.no_matches
    }

    private fun filterName(catalog: Catalog?): String? =
        catalog?.workspaces?.takeIf { it.size > 1 || workspaceId.value != null }?.let { all ->
            all.find { it.id == workspaceId.value }?.name ?: activity.getString(R.string.all_workspaces)
        }

    private fun filterChoices(): List<Pair<String, () -> Unit>> =
        listOf(activity.getString(R.string.all_workspaces) to { workspaceId.value = null }) +
            directory.catalog.value?.workspaces.orEmpty().map { it.name to { workspaceId.value = it.id } }

    private fun writable(catalog: Catalog) =
        catalog.workspaces.filter { it.canExecute && (workspaceId.value == null || it.id == workspaceId.value) }

    private fun chooseWorkspace(catalog: Catalog) {
        val choices = writable(catalog)
        if (choices.size == 1) return choosePreset(catalog, choices.single())
        activity.dialogs.choose(R.string.choose_workspace, choices, Workspace::name) { choosePreset(catalog, it) }
    }

    private fun choosePreset(catalog: Catalog, workspace: Workspace) {
        if (catalog.presets.size < 2) return computer.submit(Command.Create(workspace.id, null))
        val standard = activity.getString(R.string.default_preset)
        activity.dialogs.choose(R.string.choose_preset, listOf(null) + catalog.presets, { it?.name ?: standard }) {
            computer.submit(Command.Create(workspace.id, it?.id))
        }
    }

    // Searching and filtering happen on the phone, so they need the older pages too.
    private suspend fun readOlderOnDemand() =
        combine(directory.catalog, query, workspaceId, olderWanted) { catalog, words, workspace, asked ->
            // With `asked`, so that the button tries again after a search has failed.
            (catalog?.complete == false && (words.isNotBlank() || workspace != null || asked)) to asked
        }.distinctUntilChanged().collectLatest { (wanted) ->
            try {
                readingOlder.value = wanted
                if (wanted) directory.readAll()
            } catch (failure: HostFailure) {
                activity.app.notice.value = Notice.Failed(failure)
                olderWanted.value = false
            } finally {
                readingOlder.value = false
            }
        }

    private suspend fun askToNotifyOnce() {
        val settings = activity.app.settings
        if (!settings.value.notifications || settings.value.askedForNotifications) return
        activity.pickers.askToNotify()
        settings.update { it.copy(askedForNotifications = true) }
    }
}
