package dev.dshmobile.app.commands

import dev.dshmobile.app.api.Command
import dev.dshmobile.app.api.MAX_REQUEST_BYTES
import dev.dshmobile.app.api.MAX_TEXT_BYTES
import java.util.UUID

/** Checked before sending, because the computer's plain 413 would leave the command uncertain. */
fun Command.exceedsLimits(): Boolean {
    val texts =
        when (this) {
            is Command.Send -> listOf(text)
            is Command.Reply -> answers.orEmpty().mapNotNull { it.custom }
            else -> emptyList()
        }
    return texts.any { it.toByteArray().size > MAX_TEXT_BYTES } ||
        body(UUID(0, 0).toString()).toString().toByteArray().size > MAX_REQUEST_BYTES
}

/** As a name or title: no control characters, trimmed, and cut between characters to fit [maxBytes] of UTF-8. */
fun String.asLabel(maxBytes: Int): String {
    val clean = map { if (it.isISOControl()) ' ' else it }.joinToString("").trim().toByteArray()
    var end = minOf(clean.size, maxBytes)
    while (end < clean.size && clean[end].toInt() and 0xC0 == 0x80) end--
    return clean.decodeToString(0, end).trim()
}
