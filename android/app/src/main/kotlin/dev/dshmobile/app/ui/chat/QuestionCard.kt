package dev.dshmobile.app.ui.chat

import android.view.View
import android.widget.CompoundButton
import android.widget.EditText
import dev.dshmobile.app.Computer
import dev.dshmobile.app.R
import dev.dshmobile.app.api.Command
import dev.dshmobile.app.api.Features
import dev.dshmobile.app.api.Option
import dev.dshmobile.app.chats.AnswerSheet
import dev.dshmobile.app.chats.ChatState
import dev.dshmobile.app.ui.Rows
import dev.dshmobile.app.ui.child
import dev.dshmobile.app.ui.enable
import dev.dshmobile.app.ui.hideKeyboard
import dev.dshmobile.app.ui.hold
import dev.dshmobile.app.ui.label
import dev.dshmobile.app.ui.onEdit
import dev.dshmobile.app.ui.onTap
import dev.dshmobile.app.ui.say
import dev.dshmobile.app.ui.shown

/** The agent's oldest open question, one part at a time. */
internal class QuestionCard(private val computer: Computer, private val chatId: String, screen: View) {
    private data class Choice(val option: Option, val multiple: Boolean, val chosen: Boolean)

    private val view = screen.child(R.id.question_card)
    private val custom = view.findViewById<EditText>(R.id.question_custom)
    private val options =
        Rows<Choice>(
            view.findViewById(R.id.question_options),
            { it.option.label },
            { if (it.multiple) R.layout.question_checkbox else R.layout.question_radio },
            ::bind,
        )
    private var state: ChatState? = null
    private var sheet: AnswerSheet? = null

    init {
        custom.onEdit { text -> sheet?.takeIf { it.answer.custom.orEmpty() != text }?.let { keep(it.typed(text)) } }
        view.onTap(R.id.question_back) { sheet?.let { keep(it.moved(-1)) } }
        view.onTap(R.id.question_skip) { sheet?.let { advance(it.skipped()) } }
        view.onTap(R.id.question_submit) { sheet?.let(::advance) }
    }

    fun show(state: ChatState) {
        this.state = state
        val answered = state.echoes.mapNotNull { (it.command as? Command.Reply)?.callId }
        val call = state.snapshot?.pendingQuestions?.firstOrNull {
            it.callId !in answered &&
                state.offers(Features::questions)
        }
        sheet = call?.let { computer.unsent.answers.of(chatId, it) }
        view.shown = call != null
        sheet?.let { show(it, state.canCommand) }
    }

    private fun show(sheet: AnswerSheet, enabled: Boolean) {
        val question = sheet.question
        val count = sheet.call.questions.size
        val position = view.context.getString(R.string.question_position, sheet.index + 1, count).takeIf { count > 1 }
        view.label(R.id.question_header).say(listOfNotNull(position, question.header).joinToString(" · "))
        view.label(R.id.question_text).say(question.question)
        view.label(R.id.question_detail).say(question.detail)
        options.show(question.options.map { Choice(it, question.multiSelect, it.label in sheet.answer.selected) })
        custom.hold(sheet.answer.custom.orEmpty())
        view.child(R.id.question_back).shown = sheet.index > 0
        view.child(R.id.question_skip).enable(enabled)
        view.label(R.id.question_submit).apply {
            say(context.getString(if (sheet.isLast) R.string.send_answer else R.string.next))
            enable(enabled && sheet.answered)
        }
    }

    private fun bind(row: View, choice: Choice) {
        val recommended = row.context.getString(R.string.recommended).takeIf { choice.option.recommended }
        val detail = listOfNotNull(recommended, choice.option.description).joinToString(" · ")
        row.label(R.id.question_option_detail).say(detail)
        row.findViewById<CompoundButton>(R.id.question_option).apply {
            text = choice.option.displayLabel
            isChecked = choice.chosen
            setOnClickListener { sheet?.let { keep(it.toggled(choice.option.label)) } }
        }
    }

    private fun advance(sheet: AnswerSheet) {
        keep(sheet.moved(1))
        if (!sheet.isLast) return
        val canSkipAll = state?.offers(Features::questionSkip) == true
        view.hideKeyboard()
        computer.submit(
            Command.Reply(
                chatId,
                sheet.call.callId,
                sheet.answers() ?: sheet.blankAnswers().takeUnless { canSkipAll },
            ),
        )
    }

    private fun keep(sheet: AnswerSheet) {
        computer.unsent.answers.keep(sheet)
        state?.let(::show)
    }
}
