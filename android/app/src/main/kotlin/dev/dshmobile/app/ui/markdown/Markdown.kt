package dev.dshmobile.app.ui.markdown

import org.commonmark.ext.gfm.strikethrough.Strikethrough
import org.commonmark.ext.gfm.strikethrough.StrikethroughExtension
import org.commonmark.ext.gfm.tables.TableBlock
import org.commonmark.ext.gfm.tables.TablesExtension
import org.commonmark.node.AbstractVisitor
import org.commonmark.node.BlockQuote
import org.commonmark.node.BulletList
import org.commonmark.node.Code
import org.commonmark.node.CustomBlock
import org.commonmark.node.CustomNode
import org.commonmark.node.Emphasis
import org.commonmark.node.FencedCodeBlock
import org.commonmark.node.HardLineBreak
import org.commonmark.node.Heading
import org.commonmark.node.HtmlBlock
import org.commonmark.node.HtmlInline
import org.commonmark.node.Image
import org.commonmark.node.IndentedCodeBlock
import org.commonmark.node.Link
import org.commonmark.node.ListItem
import org.commonmark.node.Node
import org.commonmark.node.OrderedList
import org.commonmark.node.Paragraph
import org.commonmark.node.SoftLineBreak
import org.commonmark.node.StrongEmphasis
import org.commonmark.node.Text
import org.commonmark.node.ThematicBreak
import org.commonmark.parser.Parser

// Parsing happens on the main thread for every streamed change; a longer answer is shown as it is.
const val MAX_MARKDOWN_CHARS = 100_000

// A table repeats its headings for every row.
private const val MAX_FLATTENED_CHARS = 4 * MAX_MARKDOWN_CHARS

private val WEB_ADDRESS = Regex("https?://\\S+", RegexOption.IGNORE_CASE)
private val strikethrough = StrikethroughExtension.builder().requireTwoTildes(true).build()
private val parser = Parser.builder().extensions(listOf(TablesExtension.create(), strikethrough)).build()

sealed interface Style {
    enum class Plain : Style { BOLD, ITALIC, STRUCK, CODE, CODE_BLOCK, QUOTE, LIST_ITEM, INNER_LIST }

    data class Title(val level: Int) : Style

    data class Web(val url: String) : Style
}

data class Styled(val style: Style, val start: Int, val end: Int)

/** Outer styles come before those inside them. */
data class StyledText(val text: String, val styles: List<Styled> = emptyList())

/** HTML stays text, pictures are never fetched, and only web addresses become links: the agent's words are not trusted. */
fun parseMarkdown(source: String): StyledText {
    if (source.length > MAX_MARKDOWN_CHARS) return StyledText(source)
    return try {
        Flattener().also(parser.parse(source)::accept).result()
    } catch (_: StackOverflowError) {
        // Parser and visitor recurse, and a few thousand nested marks are enough.
        StyledText(source)
    } catch (_: Overgrown) {
        StyledText(source)
    }
}

private class Overgrown : RuntimeException()

private class Flattener : AbstractVisitor() {
    private val text = StringBuilder()
    private val styles = mutableListOf<Styled>()
    private var blockStart = 0

    fun result() = StyledText(text.toString(), styles.filter { it.start < it.end })

    override fun visit(node: Text) = write(node.literal)

    override fun visit(node: HtmlInline) = write(node.literal)

    override fun visit(node: SoftLineBreak) = write("\n")

    override fun visit(node: HardLineBreak) = write("\n")

    override fun visit(node: Code) = styled(Style.Plain.CODE) { write(node.literal) }

    override fun visit(node: Emphasis) = styled(Style.Plain.ITALIC) { visitChildren(node) }

    override fun visit(node: StrongEmphasis) = styled(Style.Plain.BOLD) { visitChildren(node) }

    override fun visit(node: Link) = link(node, node.destination)

    override fun visit(node: Image) = link(node, node.destination)

    override fun visit(node: Paragraph) = block(node, null) { visitChildren(node) }

    override fun visit(node: Heading) = block(node, Style.Title(node.level)) { visitChildren(node) }

    override fun visit(node: BlockQuote) = block(node, Style.Plain.QUOTE) { visitChildren(node) }

    override fun visit(node: ThematicBreak) = block(node, null) { write("⸻") }

    override fun visit(node: HtmlBlock) = block(node, null) { write(node.literal) }

    override fun visit(node: FencedCodeBlock) = block(node, Style.Plain.CODE_BLOCK) {
        write(node.literal.trimEnd('\n'))
    }

    override fun visit(node: IndentedCodeBlock) = block(node, Style.Plain.CODE_BLOCK) {
        write(node.literal.trimEnd('\n'))
    }

    override fun visit(node: BulletList) = list(node) { "•" }

    override fun visit(node: OrderedList) = list(node) { index -> "${(node.markerStartNumber ?: 1) + index}." }

    override fun visit(node: CustomNode) =
        styled(Style.Plain.STRUCK.takeIf { node is Strikethrough }) { visitChildren(node) }

    override fun visit(node: CustomBlock) = if (node is TableBlock) table(node) else visitChildren(node)

    // Columns do not fit a phone, so each row becomes a record of "heading: cell" lines.
    private fun table(table: TableBlock) {
        val rows = table.children().flatMap { it.children() }.map { it.children() }
        val headings = rows.first()
        if (rows.size == 1) return block(table, Style.Plain.BOLD) { lines(headings) { _, cell -> visitChildren(cell) } }
        for (cells in rows.drop(1)) {
            block(table, Style.Plain.QUOTE) { lines(cells) { column, cell -> field(headings[column], cell) } }
        }
    }

    private fun lines(cells: List<Node>, line: (Int, Node) -> Unit) = cells.forEachIndexed { column, cell ->
        if (column > 0) write("\n")
        line(column, cell)
    }

    private fun field(heading: Node, cell: Node) {
        styled(Style.Plain.BOLD) { visitChildren(heading) }
        if (heading.firstChild != null) write(": ")
        visitChildren(cell)
    }

    private fun Node.children() = generateSequence(firstChild, Node::getNext).toList()

    private fun Node.listStyle() = Style.Plain.INNER_LIST.takeIf { parent is ListItem }

    private fun list(list: Node, marker: (Int) -> String) = block(list, list.listStyle()) {
        list.children().forEachIndexed { index, item ->
            block(item, Style.Plain.LIST_ITEM) {
                write("${marker(index)} ")
                blockStart = text.length
                visitChildren(item)
            }
        }
    }

    private fun link(node: Node, url: String) = styled(Style.Web(url).takeIf { WEB_ADDRESS.matches(url) }) {
        if (node.firstChild == null) write(url) else visitChildren(node)
    }

    private fun block(node: Node, style: Style?, content: () -> Unit) {
        if (text.length > blockStart) write(if (node is ListItem || node.parent is ListItem) "\n" else "\n\n")
        blockStart = text.length
        styled(style, content)
    }

    private fun styled(style: Style?, content: () -> Unit) {
        val start = text.length
        val position = styles.size
        content()
        if (style != null) styles.add(position, Styled(style, start, text.length))
    }

    private fun write(words: String) {
        text.append(words)
        if (text.length > MAX_FLATTENED_CHARS) throw Overgrown()
    }
}
