package dev.dshmobile.app.chats

import dev.dshmobile.app.api.Message
import dev.dshmobile.app.api.ResolvedQuestion
import dev.dshmobile.app.api.Session
import dev.dshmobile.app.api.Snapshot
import org.junit.Assert.assertEquals
import org.junit.Test

class EntryTest {
    private fun order(vararg askedAt: Pair<String, Long?>): List<String> {
        val session = Session("chat", "Title", "home", 0, running = false, canExecute = true, waitingForAnswer = false)
        val messages = listOf(10L, 20L, 30L).map { Message("$it", Message.Role.USER, "Words", it) }
        val questions =
            askedAt.map { (id, _) -> ResolvedQuestion(id, ResolvedQuestion.Resolution.SKIPPED, emptyList()) }
        val snapshot = Snapshot(session, messages, 0, false, Snapshot.Activity.IDLE, resolvedQuestions = questions)
            .copy(resolvedAskedAt = askedAt.mapNotNull { it.second })
        return ChatState("chat", null, snapshot, null, emptyList(), emptyList()).entries()
            .map { it.key.substringAfter(':') }
    }

    @Test
    fun `a question stands after all that was said until it was asked`() =
        assertEquals(listOf("a", "10", "20", "b", "c", "30"), order("c" to 25, "b" to 20, "a" to 5))

    @Test
    fun `a question without a time stands at the end`() =
        assertEquals(listOf("10", "20", "30", "a", "b"), order("a" to null, "b" to null))
}
