package dev.dshmobile.app.ui.chat

import android.view.View
import android.widget.ImageButton
import dev.dshmobile.app.Computer
import dev.dshmobile.app.R
import dev.dshmobile.app.api.Command
import dev.dshmobile.app.api.Command.ChangeQueue.Action
import dev.dshmobile.app.api.Delivery
import dev.dshmobile.app.api.Features
import dev.dshmobile.app.api.QueueItem
import dev.dshmobile.app.chats.ChatState
import dev.dshmobile.app.ui.Rows
import dev.dshmobile.app.ui.child
import dev.dshmobile.app.ui.enable
import dev.dshmobile.app.ui.label
import dev.dshmobile.app.ui.onTap
import dev.dshmobile.app.ui.say
import dev.dshmobile.app.ui.shown

private const val FOLD_AT_ITEMS = 3

/** Prompts that wait on the computer for the running task to end. */
internal class QueuePanel(private val computer: Computer, private val chatId: String, private val view: View) {
    private data class Row(
        val item: QueueItem,
        val removing: Boolean,
        val removable: Boolean,
        val steerable: Boolean,
        val enabled: Boolean,
    )

    private val rows = Rows<Row>(view.findViewById(R.id.queue_items), { it.item.id }, { R.layout.queue_item }, ::bind)
    private var unfoldedByUser: Boolean? = null

    fun show(state: ChatState, keyboardUp: Boolean) {
        val items = state.snapshot?.pendingQueue.orEmpty()
        if (items.isEmpty()) unfoldedByUser = null
        val unfolded = unfoldedByUser ?: (items.size < FOLD_AT_ITEMS && !keyboardUp)
        view.child(R.id.queue_group).shown = items.isNotEmpty()
        val count = view.context.getString(R.string.queue_count, items.size)
        val action = view.context.getString(if (unfolded) R.string.hide_queue else R.string.show_queue)
        val toggle = View.OnClickListener {
            unfoldedByUser = !unfolded
            show(state, keyboardUp)
        }
        view.label(R.id.queue_toggle).apply {
            say(count)
            contentDescription = "$action. $count"
            setOnClickListener(toggle)
        }
        view.findViewById<ImageButton>(R.id.queue_arrow).apply {
            setImageResource(if (unfolded) R.drawable.ic_fold else R.drawable.ic_unfold)
            contentDescription = action
            setOnClickListener(toggle)
        }
        rows.show(if (unfolded) items.map { rowOf(it, state) } else emptyList())
    }

    private fun rowOf(item: QueueItem, state: ChatState): Row {
        val removing = Command.ChangeQueue(chatId, item.id, Action.REMOVE) in state.underWay
        val editable = state.writable && state.offers(Features::queue) && !removing
        val steerable = editable && state.busy && state.offers(Features::steer) && item.delivery == Delivery.QUEUE
        return Row(item, removing, editable, steerable, state.canCommand)
    }

    private fun bind(view: View, row: Row) {
        val note = when {
            row.removing -> R.string.removing
            row.item.delivery == Delivery.STEER -> R.string.steering
            else -> null
        }
        view.label(R.id.queue_text).say(row.item.text.ifBlank { row.item.attachments.joinToString { it.name } })
        view.label(R.id.queue_state).say(note?.let(view.context::getString))
        view.onTap(R.id.queue_steer) { change(row, Action.STEER) }.apply { shown = row.steerable }.enable(row.enabled)
        view.onTap(R.id.queue_remove) { change(row, Action.REMOVE) }.apply { shown = row.removable }.enable(row.enabled)
    }

    private fun change(row: Row, action: Action) = computer.submit(Command.ChangeQueue(chatId, row.item.id, action))
}
