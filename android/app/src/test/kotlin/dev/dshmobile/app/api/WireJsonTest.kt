package dev.dshmobile.app.api

import dev.dshmobile.app.forSeeds
import org.junit.Assert.assertEquals
import org.junit.Assert.assertThrows
import org.junit.Assert.assertTrue
import org.junit.Test

private const val ITEM = """{"id":"a","title":"[[","workspaceId":"w","updatedAt":5,"running":false,"canExecute":true,
    "waitingForAnswer":false,"runningSubagents":0,"model":null,"unheardOf":[1.5]}"""
private const val PAGE = """{"items":[$ITEM],"nextCursor":null}"""

class WireJsonTest {
    private fun decode(text: String) = decodeStrictly(SessionPage.serializer(), text)

    @Test
    fun `unknown keys and lawful nulls pass`() {
        assertEquals(SessionPage(listOf(Session("a", "[[", "w", 5, false, true, false)), null), decode(PAGE))
    }

    @Test
    fun `fractions, quoted numbers, other nulls, repeated ids and deep nesting do not`() {
        val deep = "[".repeat(40) + "]".repeat(40)
        val changes = listOf(":5" to ":5.0", ":5" to ":\"5\"", ":0" to ":null", ITEM to "$ITEM,$ITEM", "[1.5]" to deep)
        for ((old, new) in changes) {
            assertThrows(new, IllegalArgumentException::class.java) { decode(PAGE.replace(old, new)) }
        }
    }

    @Test
    fun `a mangled reply fails only in the way that callers catch`() = forSeeds(2000) { random ->
        val at = random.nextInt(PAGE.length - 8)
        val patch = listOf("", "{", "}", "[", "]", "\"", "\\", ",", ":", "null", "1e9", "{}", "[]").random(random)
        val error = runCatching { decode(PAGE.replaceRange(at, at + random.nextInt(8), patch)) }.exceptionOrNull()
        assertTrue("$error", error == null || error is IllegalArgumentException)
    }
}
