package dev.dshmobile.app.chats

import dev.dshmobile.app.api.Capabilities
import dev.dshmobile.app.api.Preset
import dev.dshmobile.app.api.Session
import dev.dshmobile.app.api.SessionPage
import dev.dshmobile.app.api.Workspace

private val NEWEST_FIRST = compareByDescending<Session> { it.updatedAt }.thenBy { it.id }

/** What the computer offers, and as much of its chat list as has been read. */
data class Catalog(
    val host: Capabilities,
    val workspaces: List<Workspace>,
    val presets: List<Preset>,
    val sessions: List<Session> = emptyList(),
    /** False while the computer has chats older than [sessions]. */
    val complete: Boolean = true,
) {
    /** The page is the truth for the span it covers; older chats that were read earlier stay. */
    fun withFirstPage(page: SessionPage): Catalog {
        val last = page.items.lastOrNull()?.takeIf { page.nextCursor != null }
        val older = if (last == null) emptyList() else sessions.filter { NEWEST_FIRST.compare(it, last) > 0 }
        return copy(
            sessions = (page.items + page.activeItems + older).distinctBy { it.id }.sortedWith(NEWEST_FIRST),
            complete = last == null || (complete && older.isNotEmpty()),
        )
    }

    fun knowsWorkspacesOf(page: SessionPage) =
        (page.items + page.activeItems).all { session -> workspaces.any { it.id == session.workspaceId } }

    /** Chats whose title holds every word of [query]. Those that wait for the user come first, then running ones. */
    fun search(query: String, workspaceId: String?): List<Session> {
        val words = query.split(' ').filter(String::isNotBlank)
        return sessions
            .filter { workspaceId == null || it.workspaceId == workspaceId }
            .filter { session -> words.all { session.title.contains(it, ignoreCase = true) } }
            .sortedWith(compareBy({ !it.waitingForAnswer }, { !it.running && it.runningSubagents == 0 }))
    }
}
