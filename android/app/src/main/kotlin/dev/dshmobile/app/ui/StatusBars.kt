package dev.dshmobile.app.ui

import android.view.View
import dev.dshmobile.app.Computer
import dev.dshmobile.app.MainActivity
import dev.dshmobile.app.R
import dev.dshmobile.app.api.Command
import dev.dshmobile.app.chats.Link
import dev.dshmobile.app.commands.Unresolved
import kotlinx.coroutines.launch

private const val EXCERPT_CHARS = 80

/** The bars that the list and the chat share: the state of the connection, and the command whose fate is open. */
class StatusBars(private val activity: MainActivity, private val computer: Computer, private val view: View) {
    init {
        view.onTap(R.id.reconnect) { computer.reconnect() }
        view.onTap(R.id.resolve_pending) { computer.scope.launch { computer.commands.check() } }
        view.onTap(R.id.abandon_pending) {
            activity.dialogs.confirm(R.string.abandon_title, R.string.abandon_warning, R.string.abandon_confirm) {
                computer.scope.launch { computer.commands.dismiss() }
            }
        }
    }

    fun show(link: Link) {
        showLink(link)
        showUnresolved(computer.commands.unresolved.value)
    }

    private fun showLink(link: Link) {
        view.child(R.id.connection_bar).shown = link is Link.Offline
        if (link is Link.Offline) view.label(R.id.connection_detail).say(activity.describe(link.failure))
    }

    private fun showUnresolved(unresolved: Unresolved?) {
        view.child(R.id.pending_bar).shown = unresolved != null
        if (unresolved == null) return
        val inDoubt = unresolved.phase != Unresolved.Phase.SENDING
        val idle = unresolved.phase == Unresolved.Phase.UNCERTAIN
        view.label(R.id.pending_detail).say(if (inDoubt) doubt(unresolved) else null)
        val action = activity.getString(if (inDoubt) R.string.check_delivery else R.string.sending)
        view.label(R.id.resolve_pending).say(action)
        view.child(R.id.resolve_pending).isEnabled = idle
        view.child(R.id.abandon_pending).apply { shown = inDoubt }.isEnabled = idle
    }

    private fun doubt(unresolved: Unresolved): String {
        val statement = activity.getString(R.string.uncertain, subject(unresolved.command))
        val failure = unresolved.failure ?: return statement
        val reason = if (failure.status == 404) activity.getString(R.string.no_receipt) else activity.describe(failure)
        return "$statement $reason"
    }

    private fun subject(command: Command): String = when (command) {
        is Command.Send -> activity.getString(
            R.string.subject_send,
            activity.chatTitle(command.chatTitle).take(EXCERPT_CHARS),
        )

        is Command.Create -> activity.getString(R.string.subject_create)

        is Command.Stop -> activity.getString(R.string.subject_stop)

        is Command.ChangeQueue -> activity.getString(R.string.subject_queue)

        is Command.Rename -> activity.getString(R.string.subject_rename)

        is Command.ChooseModel -> activity.getString(R.string.subject_model)

        is Command.Reply -> activity.getString(R.string.subject_reply)
    }
}
