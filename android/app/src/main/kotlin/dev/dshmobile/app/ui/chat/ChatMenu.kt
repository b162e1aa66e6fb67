package dev.dshmobile.app.ui.chat

import android.app.AlertDialog
import android.os.Bundle
import android.view.View
import android.widget.EditText
import dev.dshmobile.app.Computer
import dev.dshmobile.app.MainActivity
import dev.dshmobile.app.Notice
import dev.dshmobile.app.R
import dev.dshmobile.app.api.ChatModel
import dev.dshmobile.app.api.Command
import dev.dshmobile.app.api.Features
import dev.dshmobile.app.api.HostFailure
import dev.dshmobile.app.api.MAX_TITLE_BYTES
import dev.dshmobile.app.api.Model
import dev.dshmobile.app.chats.ChatState
import dev.dshmobile.app.commands.asLabel
import dev.dshmobile.app.ui.enable
import dev.dshmobile.app.ui.hold
import dev.dshmobile.app.ui.label
import dev.dshmobile.app.ui.onEdit
import dev.dshmobile.app.ui.onTap
import dev.dshmobile.app.ui.say
import dev.dshmobile.app.ui.shown
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.launch

private const val SAVED_RENAMING = "renaming"

/** Renaming the chat and choosing its model. */
internal class ChatMenu(
    private val activity: MainActivity,
    private val computer: Computer,
    view: View,
    private val state: () -> ChatState,
) {
    private val button = view.onTap(R.id.chat_menu) { activity.dialogs.menu(it, choices(state())) }
    private val chatId = state().chatId
    private val titles = computer.unsent.titles
    private val unsavedTitle = view.label(R.id.unsaved_title).apply { setOnClickListener { rename() } }
    private var renaming = false
    private var wasRenaming = false

    var scope: CoroutineScope? = null

    fun save(saved: Bundle) = saved.putBoolean(SAVED_RENAMING, renaming || wasRenaming)

    fun restore(saved: Bundle) {
        wasRenaming = saved.getBoolean(SAVED_RENAMING)
    }

    fun show(state: ChatState) {
        if (wasRenaming && state.canCommand) rename()
        button.shown = state.writable && choices(state).isNotEmpty()
        button.enable(state.canCommand)
        val title = titles[chatId].takeIf { it.isNotEmpty() && !renaming && state.canCommand }
        unsavedTitle.say(title?.let { activity.getString(R.string.unsaved_title, it) })
    }

    private fun choices(state: ChatState): List<Pair<String, () -> Unit>> = listOfNotNull(
        (activity.getString(R.string.rename_chat) to ::rename).takeIf { state.offers(Features::rename) },
        (activity.getString(R.string.choose_model) to ::readModels).takeIf { state.offers(Features::models) },
    )

    private fun rename() {
        val form = View.inflate(activity, R.layout.rename, null)
        val field = form.findViewById<EditText>(R.id.rename_title)
        val current = state().session?.title.orEmpty()
        val begun = titles[chatId]
        renaming = true
        wasRenaming = false
        val dialog =
            activity.dialogs.show(activity.getString(R.string.rename_chat)) {
                setView(form).setPositiveButton(R.string.save) { _, _ -> submit(field.text.toString()) }
                setOnCancelListener { titles[chatId] = "" }
                setOnDismissListener {
                    renaming = false
                    show(state())
                }
            }
        val save = dialog.getButton(AlertDialog.BUTTON_POSITIVE).apply { isEnabled = false }
        field.onEdit { title ->
            titles[chatId] = if (title == current) "" else title
            val fits = title.trim().toByteArray().size <= MAX_TITLE_BYTES
            field.error = if (fits) null else activity.getString(R.string.title_too_long)
            save.isEnabled = fits && title.asLabel(MAX_TITLE_BYTES).isNotEmpty()
        }
        field.hold(begun.ifEmpty { current })
        field.requestFocus()
    }

    // The title stays a draft until the computer has taken it.
    private fun submit(typed: String) {
        titles[chatId] = typed.asLabel(MAX_TITLE_BYTES)
        computer.submit(Command.Rename(chatId, titles[chatId]))
    }

    private fun readModels() {
        scope?.launch {
            try {
                chooseModel(computer.host.models())
            } catch (failure: HostFailure) {
                activity.app.notice.value = Notice.Failed(failure)
            }
        }
    }

    private fun chooseModel(models: List<Model>) {
        val inUse = state().snapshot?.let { it.model ?: it.session.model }
        val marked = models.find { it.provider == inUse?.provider && it.id == inUse.id }
        val oneProvider = models.distinctBy { it.provider }.size == 1
        val label = { model: Model -> if (oneProvider) model.name else "${model.name} · ${model.provider}" }
        activity.dialogs.choose(R.string.choose_model, models, label, marked) {
            chooseEffort(it, inUse?.reasoningEffort)
        }
    }

    private fun chooseEffort(model: Model, inUse: String?) {
        fun use(effort: String?) =
            computer.submit(Command.ChooseModel(chatId, ChatModel(model.provider, model.id, effort)))
        val efforts = model.reasoningEfforts
        if (efforts.isEmpty()) return use(null)
        val marked = efforts.find { it.id == inUse }
        activity.dialogs.choose(R.string.choose_effort, efforts, { it.name }, marked) { use(it.id) }
    }
}
