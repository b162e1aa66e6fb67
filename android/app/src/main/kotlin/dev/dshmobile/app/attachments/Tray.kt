package dev.dshmobile.app.attachments

import dev.dshmobile.app.api.HostFailure
import dev.dshmobile.app.api.MAX_ATTACHMENT_BYTES
import dev.dshmobile.app.api.Upload
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Job
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.StateFlow
import kotlinx.coroutines.flow.update
import kotlinx.coroutines.joinAll
import kotlinx.coroutines.launch

const val MAX_FILES = 20

private const val MAX_MESSAGE_BYTES = 200L * 1024 * 1024
private const val EXPIRY_MARGIN_MS = 20_000L

/** A file the user chose. [prepare] may be slow, since it converts pictures. */
class Picked(val name: String, val prepare: suspend () -> Source)

data class Chip(val id: Int, val picked: Picked, val source: Source? = null, val state: State = State.Preparing) {
    val name: String get() = source?.name ?: picked.name
    val upload: Upload? get() = (state as? State.Uploaded)?.upload

    sealed interface State {
        data object Preparing : State

        data class Uploading(val percent: Int) : State

        data class Uploaded(val upload: Upload) : State

        /** [cause] is a [BadSource] or a [HostFailure]. */
        data class Failed(val cause: Exception) : State
    }
}

/** The attachments of one chat's next message. Each starts uploading as soon as it is picked. */
class Tray(
    private val chatId: String,
    private val uploader: Uploader,
    private val scope: CoroutineScope,
    private val nowMs: () -> Long,
) {
    private val mutableChips = MutableStateFlow(emptyList<Chip>())
    private val jobs = mutableMapOf<Int, Job>()
    private var lastId = 0

    val chips: StateFlow<List<Chip>> = mutableChips

    /** False if the message is full. */
    fun add(picked: Picked): Boolean {
        if (chips.value.size >= MAX_FILES) return false
        val chip = Chip(++lastId, picked)
        mutableChips.update { it + chip }
        start(chip)
        return true
    }

    fun retry(id: Int) {
        chips.value.find { it.id == id && it.state is Chip.State.Failed }?.let(::start)
    }

    fun remove(id: Int) {
        val chip = chips.value.find { it.id == id } ?: return
        drop(chip)
        chip.upload?.let { scope.launch { uploader.delete(chatId, it) } }
    }

    /** The ids to send, after uploading again what has expired. Null if any attachment is not on the computer. */
    suspend fun currentUploadIds(): List<String>? = renew(chips.value) { it.expiresAt - EXPIRY_MARGIN_MS <= nowMs() }

    /** For when the computer has lost some of [uploadIds] and does not say which. */
    suspend fun uploadAgain(uploadIds: List<String>): List<String>? = chips.value.filter {
        it.upload?.uploadId in uploadIds
    }.takeIf { it.size == uploadIds.size }?.let { renew(it) { true } }

    /** The computer has taken the message, and the uploads with it. */
    fun sent() = chips.value.forEach(::drop)

    private suspend fun renew(wanted: List<Chip>, stale: (Upload) -> Boolean): List<String>? {
        for (chip in wanted) {
            // The old copy would count against the computer's limit of staged files.
            chip.upload?.takeIf(stale)?.let { old -> start(chip) { uploader.delete(chatId, old) } }
        }
        wanted.mapNotNull { jobs[it.id] }.joinAll()
        return wanted.map { chip -> chips.value.find { it.id == chip.id }?.upload?.uploadId ?: return null }
    }

    private fun start(chip: Chip, first: suspend () -> Unit = {}) {
        show(chip, Chip.State.Preparing)
        jobs[chip.id] =
            scope.launch {
                first()
                show(chip, upload(chip))
            }
    }

    private suspend fun upload(chip: Chip): Chip.State = try {
        Chip.State.Uploaded(uploader.upload(chatId, { prepare(chip) }) { show(chip, Chip.State.Uploading(it)) })
    } catch (bad: BadSource) {
        Chip.State.Failed(bad)
    } catch (failure: HostFailure) {
        Chip.State.Failed(failure)
    }

    private suspend fun prepare(chip: Chip): Source {
        chip.source?.let { return it }
        val source = chip.picked.prepare()
        problemWith(source)?.let {
            source.discard()
            throw BadSource(it)
        }
        change(chip) { it.copy(source = source) }
        return source
    }

    private fun problemWith(source: Source): BadSource.Problem? = when {
        source.sizeBytes == 0L -> BadSource.Problem.EMPTY

        source.sizeBytes > MAX_ATTACHMENT_BYTES -> BadSource.Problem.TOO_LARGE

        chips.value.sumOf { it.source?.sizeBytes ?: 0 } + source.sizeBytes > MAX_MESSAGE_BYTES ->
            BadSource.Problem.MESSAGE_TOO_LARGE

        else -> null
    }

    private fun drop(chip: Chip) {
        jobs.remove(chip.id)?.cancel()
        chip.source?.discard?.invoke()
        mutableChips.update { chips -> chips.filter { it.id != chip.id } }
    }

    private fun show(chip: Chip, state: Chip.State) = change(chip) { it.copy(state = state) }

    private fun change(chip: Chip, change: (Chip) -> Chip) =
        mutableChips.update { chips -> chips.map { if (it.id == chip.id) change(it) else it } }
}
