package dev.dshmobile.app.watches

import dev.dshmobile.app.api.Outcome
import dev.dshmobile.app.api.Outcome.Status
import dev.dshmobile.app.forSeeds
import dev.dshmobile.app.watches.Alert.Kind
import kotlinx.serialization.json.Json
import org.junit.Assert.assertEquals
import org.junit.Test

private val OPEN = listOf(Status.UNKNOWN, Status.QUEUED, Status.RUNNING, Status.WAITING)
private val ALERT_OF_ENDING = mapOf(
    Status.COMPLETED to Kind.ANSWER,
    Status.FAILED to Kind.ERROR,
    Status.REJECTED to null,
)

class WatchBookTest {
    private fun watching(requestIds: List<String>) =
        requestIds.fold(WatchBook()) { book, id -> book.watching(Watch("chat", id, "Title", savedAtMs = 0)) }

    private fun WatchBook.drained() = outbox.fold(this) { book, alert -> book.attempted(alert).delivered(alert, 0) }

    private fun WatchBook.restored() =
        Json.decodeFromString(WatchBook.serializer(), Json.encodeToString(WatchBook.serializer(), this))

    @Test
    fun `each turn is announced once, however its prompts are heard of`() = forSeeds(300) { random ->
        val endings = List(random.nextInt(1, 5)) { ALERT_OF_ENDING.keys.random(random) }
        val turnOf = List(random.nextInt(1, 9)) { "request-$it" }.associateWith { endings.indices.random(random) }
        var book = watching(turnOf.keys.toList())
        val posted = mutableListOf<Alert>()
        while (book.hasWork) {
            val outcomes = turnOf.filter { random.nextBoolean() }.map { (id, turn) ->
                Outcome(id, (OPEN + endings[turn]).random(random), "turn-$turn")
            }
            book = book.observed(outcomes, 0).restored()
            if (random.nextBoolean()) book = book.also { posted += it.outbox }.drained()
        }
        val owed = turnOf.values.distinct().mapNotNull { ALERT_OF_ENDING[endings[it]] }
        assertEquals(owed.sorted(), posted.filterNot { it.isQuestion }.map { it.kind }.sorted())
    }

    @Test
    fun `a question is asked once for each entry into waiting`() = forSeeds(300) { random ->
        val heard = List(20) { OPEN.random(random) }
        var book = watching(listOf("id"))
        var asked = 0
        for (status in heard) {
            book = book.observed(listOf(Outcome("id", status, "turn")), 0).also { asked += it.outbox.size }.drained()
        }
        val known = listOf(Status.QUEUED) + heard.filter { it != Status.UNKNOWN }
        assertEquals(known.zipWithNext().count { (old, new) -> new == Status.WAITING && old != new }, asked)
    }

    @Test
    fun `a question that is answered before it is posted is dropped`() {
        val asking = watching(listOf("id")).observed(listOf(Outcome("id", Status.WAITING)), 0)
        assertEquals(listOf(Kind.QUESTION), asking.outbox.map { it.kind })
        assertEquals(emptyList<Alert>(), asking.observed(listOf(Outcome("id", Status.RUNNING)), 0).outbox)
    }

    @Test
    fun `each named question is asked once, whatever was heard between`() = forSeeds(300) { random ->
        val heard = List(20) { listOf(null, "q1", "q2", "q3").random(random) }
        var book = watching(listOf("id", "steered"))
        var asked = 0
        for (name in heard) {
            val status = if (name == null) Status.RUNNING else Status.WAITING
            val outcomes = book.watches.map { Outcome(it.requestId, status, "turn", waitingFor = name) }
            book = book.observed(outcomes, 0).also { asked += it.outbox.size }.drained().restored()
        }
        assertEquals(heard.filterNotNull().distinct().size, asked)
    }

    @Test
    fun `a question that was announced without its name is not announced again with it`() {
        fun WatchBook.asked(name: String?) =
            observed(listOf(Outcome("id", Status.WAITING, "turn", waitingFor = name)), 0)

        val unposted = watching(listOf("id")).asked(null)
        assertEquals(1, unposted.asked("q1").outbox.size)
        val named = unposted.drained().restored().asked("q1")
        assertEquals(0, named.outbox.size)
        assertEquals(1, named.asked("q2").outbox.size)
    }

    @Test
    fun `an answer that was read is not announced, but an error is`() {
        val book = watching(listOf("read", "failed", "unread")).read(setOf("read", "failed"), 0).restored()
        val outcomes = mapOf("read" to Status.COMPLETED, "failed" to Status.FAILED, "unread" to Status.COMPLETED)
        val heard = book.observed(outcomes.map { (id, status) -> Outcome(id, status, "turn-$id") }, 0)
        assertEquals(listOf("ERROR:chat:turn-failed", "ANSWER:chat:turn-unread"), heard.outbox.map { it.key })
    }

    @Test
    fun `a watch lasts 24 hours`() {
        val watch = watching(listOf("id")).watches.single()
        assertEquals(listOf(false, true), listOf(86_399_999L, 86_400_000L).map(watch::hasExpired))
    }
}
