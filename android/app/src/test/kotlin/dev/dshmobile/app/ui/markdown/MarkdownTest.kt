package dev.dshmobile.app.ui.markdown

import dev.dshmobile.app.forSeeds
import org.junit.Assert.assertEquals
import org.junit.Assert.assertTrue
import org.junit.Test

private val MARKS = listOf(
    "*", "**", "_", "~~", "`", "\n```\n", "\n", "\n\n", "\r\n", "\n# ", "\n> ", "\n- ", "\n1. ", "\n    ", " ", "|",
    "\n|a|b|\n|-|-|\n", "\n---\n", "[", "![", "](https://example.test)", "](javascript:x)", "<b>", "\\", "слово", "😀",
)

class MarkdownTest {
    private fun StyledText.parts() = styles.map { it.style to text.substring(it.start, it.end) }

    @Test
    fun `marks become styles`() {
        val parsed = parseMarkdown("## Disk\r\n**Logs** are ~~small~~ `big`, about ~5 GB~\n\n3. one\n4. two")
        assertEquals("Disk\n\nLogs are small big, about ~5 GB~\n\n3. one\n4. two", parsed.text)
        val styles = listOf(Style.Title(2), Style.Plain.BOLD, Style.Plain.STRUCK, Style.Plain.CODE)
        assertEquals(styles.zip(listOf("Disk", "Logs", "small", "big")), parsed.parts().take(4))
    }

    @Test
    fun `a code block that is still streaming is code`() {
        assertEquals(listOf(Style.Plain.CODE_BLOCK to "rm *.log *"), parseMarkdown("```sh\nrm *.log *").parts())
    }

    @Test
    fun `a table becomes records`() {
        val table = "| Folder | Size |\n|---|---|\n| logs | 4 GB |\n| cache |"
        assertEquals("Folder: logs\nSize: 4 GB\n\nFolder: cache\nSize: ", parseMarkdown(table).text)
    }

    @Test
    fun `HTML stays text and only web addresses are links`() {
        val parsed = parseMarkdown("a <b>b</b> [c](intent://x) [d](https://example.test)")
        assertEquals("a <b>b</b> c d", parsed.text)
        assertEquals(listOf(Style.Web("https://example.test") to "d"), parsed.parts())
    }

    @Test
    fun `what is too long, too deep or grows too much is shown as it is`() {
        val swelling = "|${"h".repeat(5_000)}|\n|-|\n" + "|x|\n".repeat(100)
        for (source in listOf("*a* ".repeat(25_001), ">".repeat(50_000) + " a", swelling)) {
            assertTrue(source.take(9), parseMarkdown(source) == StyledText(source))
        }
    }

    @Test
    fun `any stretch of a stream has styles that fit its text`() = forSeeds(2000) { random ->
        val answer = List(30) { MARKS.random(random) }.joinToString("")
        val parsed = parseMarkdown(answer.take(random.nextInt(answer.length + 1)))
        for ((style, start, end) in parsed.styles) {
            assertTrue(answer, start in 0 until end && end <= parsed.text.length)
            assertTrue(answer, style !is Style.Web || style.url.startsWith("https://"))
        }
    }

    @Test
    fun `no word is lost between the marks`() = forSeeds(500) { random ->
        val marks = listOf(" ", " *", "* ", " **", "** ", " `", "` ", " ~~", "\n", "\n\n", "\n# ", "\n> ", "\n- ")
        val words = List(20) { "w$it" }
        val text = parseMarkdown(words.joinToString("") { marks.random(random) + it }).text
        assertEquals(words, Regex("w\\d+").findAll(text).map { it.value }.toList())
    }
}
