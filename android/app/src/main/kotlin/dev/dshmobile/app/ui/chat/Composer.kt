package dev.dshmobile.app.ui.chat

import android.os.Bundle
import android.view.View
import android.widget.EditText
import dev.dshmobile.app.Computer
import dev.dshmobile.app.MainActivity
import dev.dshmobile.app.R
import dev.dshmobile.app.api.Command
import dev.dshmobile.app.api.Delivery
import dev.dshmobile.app.api.Features
import dev.dshmobile.app.chats.ChatState
import dev.dshmobile.app.ui.child
import dev.dshmobile.app.ui.enable
import dev.dshmobile.app.ui.hold
import dev.dshmobile.app.ui.onEdit
import dev.dshmobile.app.ui.onTap
import dev.dshmobile.app.ui.shown

private const val SAVED_SELECTION = "selection"

/** The input row: attach, type, stop and send. */
internal class Composer(
    private val activity: MainActivity,
    private val computer: Computer,
    private val view: View,
    private val state: () -> ChatState,
    private val onSend: () -> Unit,
) {
    private val chatId = state().chatId
    private val drafts = computer.unsent.drafts
    private val input = view.findViewById<EditText>(R.id.message_input)
    private val attach = view.onTap(R.id.attach) { activity.dialogs.menu(it, sources()) }
    private val stop = view.onTap(R.id.stop_run) { confirmStop() }
    private val send = view.onTap(R.id.send_message) { send(Delivery.QUEUE) }

    init {
        input.hold(drafts[chatId])
        // The computer refuses a text with a NUL in it.
        input.onEdit { drafts[chatId] = it.replace("\u0000", "") }
        send.setOnLongClickListener { offerDeliveries() }
    }

    fun show(state: ChatState) {
        view.child(R.id.composer).shown = state.session?.canExecute != false
        input.hold(drafts[chatId])
        val hint = activity.getString(if (state.busy) R.string.will_be_queued else R.string.message_hint)
        if (input.hint != hint) input.hint = hint
        attach.shown = state.offers(Features::attachments)
        attach.enable(state.canCommand)
        stop.shown = state.busy && state.offers(Features::cancel)
        stop.enable(state.canCommand && !state.stopping)
        send.enable(ready(state))
    }

    fun save(saved: Bundle) {
        if (input.isFocused) saved.putIntArray(SAVED_SELECTION, intArrayOf(input.selectionStart, input.selectionEnd))
    }

    // Another instance of the activity may have shortened the draft meanwhile.
    fun restore(saved: Bundle) {
        val (start, end) = saved.getIntArray(SAVED_SELECTION)?.map { it.coerceIn(0, input.length()) } ?: return
        input.requestFocus()
        input.setSelection(start, end)
    }

    private fun ready(state: ChatState): Boolean {
        val chips = computer.tray(chatId).chips.value
        val hasContent = drafts[chatId].isNotBlank() || chips.isNotEmpty()
        return state.canSend && hasContent && chips.all { it.upload != null }
    }

    private fun send(delivery: Delivery) {
        val now = state().takeIf(::ready) ?: return
        // The task may have ended while the menu was open, and then there is nothing to steer.
        computer.send(now.session ?: return, if (now.busy) delivery else Delivery.QUEUE)
        onSend()
    }

    private fun offerDeliveries(): Boolean {
        if (!state().busy || !state().offers(Features::steer)) return false
        activity.dialogs.menu(
            send,
            listOf(
                activity.getString(R.string.steer) to { send(Delivery.STEER) },
                activity.getString(R.string.add_to_queue) to { send(Delivery.QUEUE) },
            ),
        )
        return true
    }

    private fun sources(): List<Pair<String, () -> Unit>> = listOf(
        activity.getString(R.string.photos) to { activity.pickers.photos(chatId) },
        activity.getString(R.string.camera) to { activity.pickers.camera(chatId) },
        activity.getString(R.string.files) to { activity.pickers.files(chatId) },
    )

    // The cursor is read on confirming, since the task goes on meanwhile; but only the turn the user saw may be stopped.
    private fun confirmStop() {
        val asked = state().snapshot ?: return
        activity.dialogs.confirm(R.string.stop_title, R.string.stop_warning, R.string.stop_task) {
            val now = state().snapshot?.takeIf {
                it.activityDetail?.turnStartedAt == asked.activityDetail?.turnStartedAt
            }
            computer.submit(Command.Stop(chatId, (now ?: asked).cursor))
        }
    }
}
