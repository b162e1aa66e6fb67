package dev.dshmobile.app.chats

import dev.dshmobile.app.api.Command
import dev.dshmobile.app.api.Message
import dev.dshmobile.app.api.ResolvedQuestion
import dev.dshmobile.app.api.Snapshot

/** One row of a chat's timeline. */
sealed class Entry(val key: String) {
    data class Said(val message: Message, val filesDownload: Boolean) : Entry("message:${message.id}") {
        val byUser: Boolean get() = message.role == Message.Role.USER
    }

    /** Text that the machinery and not a person wrote, folded by default. */
    data class Service(val message: Message) : Entry("service:${message.id}")

    data class Unseen(val requestId: String, val text: String) : Entry("unseen:$requestId")

    data class Settled(val question: ResolvedQuestion) : Entry("question:${question.callId}")

    data class UnsentAnswer(val sheet: AnswerSheet) : Entry("unsent:${sheet.call.callId}")

    data class Failure(val summary: String) : Entry("failure")

    data class Hint(val topic: Topic) : Entry("hint:$topic")

    enum class Topic { OLDER_ON_COMPUTER, EMPTY, APPROVAL_ON_COMPUTER, UNREADABLE }
}

fun ChatState.entries(): List<Entry> = buildList {
    if (snapshot?.hasMore == true) add(Entry.Hint(Entry.Topic.OLDER_ON_COMPUTER))
    val messages = snapshot?.messages.orEmpty().filter { it.text.isNotBlank() || it.attachments.isNotEmpty() }
    val settledAfter = snapshot?.questionsByTime().orEmpty()
        .groupBy({ (askedAt, _) -> messages.indexOfLast { it.createdAt <= askedAt } }, { Entry.Settled(it.second) })
    addAll(settledAfter[-1].orEmpty())
    messages.forEachIndexed { index, message ->
        val ordinary = message.kind == Message.Kind.MESSAGE && message.role != Message.Role.SYSTEM
        if (ordinary) add(Entry.Said(message, offers { it.fileDownload })) else addFolded(message)
        addAll(settledAfter[index].orEmpty())
    }
    unsentAnswers.mapTo(this, Entry::UnsentAnswer)
    snapshot?.failure?.takeUnless { busy }?.let { add(Entry.Failure(it.message)) }
    echoes.mapNotNullTo(this) { echo ->
        (echo.command as? Command.Send)?.let { Entry.Unseen(echo.requestId, it.text) }
    }
    snapshot?.let { closingTopic(it, nothingShown = isEmpty()) }?.let { add(Entry.Hint(it)) }
}

// A computer that does not say when it asked has its questions at the end.
private fun Snapshot.questionsByTime() = resolvedQuestions
    .mapIndexed { index, question -> resolvedAskedAt.getOrElse(index) { Long.MAX_VALUE } to question }
    .sortedBy { it.first }

// The agent gets several pieces of context in a row, and one fold is enough for them.
private fun MutableList<Entry>.addFolded(message: Message) {
    val open = (lastOrNull() as? Entry.Service)?.message?.takeIf { it.kind == message.kind }
    if (open != null) removeAt(lastIndex)
    add(Entry.Service(open?.copy(text = "${open.text}\n\n${message.text}") ?: message))
}

private fun closingTopic(snapshot: Snapshot, nothingShown: Boolean): Entry.Topic? = when {
    snapshot.activity == Snapshot.Activity.UNKNOWN -> Entry.Topic.UNREADABLE

    snapshot.activity == Snapshot.Activity.WAITING && snapshot.pendingQuestions.isEmpty() ->
        Entry.Topic.APPROVAL_ON_COMPUTER

    nothingShown && !snapshot.busy -> Entry.Topic.EMPTY

    else -> null
}
