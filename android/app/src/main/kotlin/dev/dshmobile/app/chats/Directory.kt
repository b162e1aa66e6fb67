package dev.dshmobile.app.chats

import dev.dshmobile.app.api.HostApi
import dev.dshmobile.app.api.HostFailure
import dev.dshmobile.app.api.SessionPage
import dev.dshmobile.app.diagnostics.ConnectionLog
import dev.dshmobile.app.transport.backoffMs
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.StateFlow
import kotlinx.coroutines.flow.collectLatest
import kotlinx.coroutines.flow.update
import kotlin.random.Random

const val MAX_PAGES = 10

private const val TICK_MS = 5_000L
private const val TICK_AFTER_ERROR_MS = 30_000L

/** Reads the [Catalog] while the app is in the foreground. */
class Directory(
    private val host: HostApi,
    fresh: Flow<*>,
    private val log: ConnectionLog,
    private val random: Random = Random,
) {
    private val reconnect = Reconnect(fresh, log, random)
    private val mutableCatalog = MutableStateFlow<Catalog?>(null)
    private val listsShowing = MutableStateFlow(0)
    private var connects = 0
    private var hasOlder = false

    val catalog: StateFlow<Catalog?> = mutableCatalog
    val link: StateFlow<Link> = reconnect.link

    suspend fun run(onConnected: () -> Unit) = reconnect.keep {
        log.timed("connect", "connectSequence" to ++connects) { connect() }
        reconnect.online()
        onConnected()
        var stale = false
        listsShowing.collectLatest { lists -> if (lists > 0) tickForever(atOnce = stale) else stale = true }
    }

    /** Runs for as long as a list is on the screen. Each instance of the activity may show one. */
    suspend fun keepListFresh(): Nothing {
        listsShowing.value++
        try {
            awaitCancellation()
        } finally {
            listsShowing.value--
        }
    }

    /** Reads the older pages, for as long as that takes. It starts from the first, since a cursor lasts five minutes. */
    suspend fun readAll() {
        for (attempt in 0..Int.MAX_VALUE) {
            try {
                return readOn(host.sessions(null))
            } catch (failure: HostFailure) {
                if (!failure.transient) throw failure
                delay(backoffMs(attempt, TICK_AFTER_ERROR_MS, random))
            }
        }
    }

    // The pages so far count as one long first page, so a chat that none of them has is dropped.
    private suspend fun readOn(first: SessionPage) {
        hasOlder = true
        var read = first
        showFirst(read)
        repeat(MAX_PAGES - 1) {
            val page = host.sessions(read.nextCursor ?: return)
            read = read.copy(items = read.items + page.items, nextCursor = page.nextCursor)
            showFirst(read)
        }
    }

    private suspend fun connect() = coroutineScope {
        val capabilities = async { host.capabilities() }
        val workspaces = async { host.workspaces() }
        val presets = async { host.presets() }
        val page = host.sessions(null)
        val offer = Catalog(capabilities.await(), workspaces.await(), presets.await())
        mutableCatalog.update { offer.copy(sessions = it?.sessions.orEmpty(), complete = it?.complete == true) }
        if (hasOlder) readOn(page) else showFirst(page)
    }

    private suspend fun tickForever(atOnce: Boolean) {
        var pauseMs = if (atOnce) 0 else TICK_MS
        while (true) {
            delay(pauseMs)
            pauseMs = if (tick()) TICK_MS else random.nextLong(TICK_AFTER_ERROR_MS, 2 * TICK_AFTER_ERROR_MS + 1)
        }
    }

    private suspend fun tick(): Boolean = try {
        log.timed("list-tick") { showFirst(host.sessions(null)) }
        reconnect.online()
        true
    } catch (failure: HostFailure) {
        if (!failure.transient) throw failure
        reconnect.offline(failure)
        false
    }

    private suspend fun showFirst(page: SessionPage) {
        learnWorkspacesOf(page)
        mutableCatalog.update { it?.withFirstPage(page) }
    }

    // A workspace may have been added since the list of them was read.
    private suspend fun learnWorkspacesOf(page: SessionPage) {
        if (catalog.value?.knowsWorkspacesOf(page) != false) return
        val workspaces = host.workspaces()
        mutableCatalog.update { it?.copy(workspaces = workspaces) }
        if (catalog.value?.knowsWorkspacesOf(page) == false) throw HostFailure.malformed()
    }
}
