package dev.dshmobile.app.ui.chat

import android.content.Context
import android.view.View
import android.widget.ProgressBar
import dev.dshmobile.app.R
import dev.dshmobile.app.api.HostFailure
import dev.dshmobile.app.attachments.BadSource
import dev.dshmobile.app.attachments.Chip
import dev.dshmobile.app.attachments.Tray
import dev.dshmobile.app.chats.ChatState
import dev.dshmobile.app.ui.Rows
import dev.dshmobile.app.ui.describe
import dev.dshmobile.app.ui.enable
import dev.dshmobile.app.ui.label
import dev.dshmobile.app.ui.onTap
import dev.dshmobile.app.ui.say
import dev.dshmobile.app.ui.shown

/** The attachments of the message being written. */
internal class TrayPanel(private val tray: Tray, private val view: View, private val previews: Previews) {
    private data class Row(val chip: Chip, val editable: Boolean)

    private val rows =
        Rows<Row>(view.findViewById(R.id.attachments), { it.chip.id }, { R.layout.attachment_chip }, ::bind)

    fun show(state: ChatState) {
        val chips = tray.chips.value
        rows.show(chips.map { Row(it, state.unresolved == null) })
        val advice = when {
            chips.any { it.canRetry } -> R.string.attachments_failed
            chips.any { it.state is Chip.State.Failed } -> R.string.attachments_unusable
            else -> null
        }
        view.label(R.id.attachments_failed).say(advice?.let(view.context::getString))
    }

    private fun bind(view: View, row: Row) {
        val chip = row.chip
        val picture = chip.source?.takeIf { it.mime.startsWith("image/") }
        view.label(R.id.attachment_name).say(chip.name)
        view.label(R.id.attachment_state).say(view.context.stateText(chip.state))
        view.findViewById<ProgressBar>(R.id.attachment_progress).apply {
            shown = chip.state is Chip.State.Uploading
            progress = (chip.state as? Chip.State.Uploading)?.percent ?: 0
        }
        view.onTap(R.id.attachment_retry) { tray.retry(chip.id) }.shown = chip.canRetry
        view.onTap(R.id.attachment_remove) { tray.remove(chip.id) }.enable(row.editable)
        view.setOnClickListener { picture?.let(previews::open) }
        view.isClickable = picture != null
    }

    private fun Context.stateText(state: Chip.State): String = when (state) {
        Chip.State.Preparing -> getString(R.string.upload_preparing)
        is Chip.State.Uploading -> getString(R.string.upload_progress, state.percent)
        Chip.State.Uploaded -> getString(R.string.upload_done)
        is Chip.State.Failed -> (state.cause as? BadSource)?.let(::describe) ?: describe(state.cause as HostFailure)
    }
}
