package dev.dshmobile.translator

import com.googlecode.d2j.DexLabel
import com.googlecode.d2j.node.DexCodeNode
import com.googlecode.d2j.node.DexDebugNode
import com.googlecode.d2j.node.DexDebugNode.DexDebugOpNode.LineNumber
import com.googlecode.d2j.node.insn.DexLabelStmtNode
import com.googlecode.d2j.node.insn.DexStmtNode
import org.objectweb.asm.tree.LineNumberNode
import org.objectweb.asm.tree.MethodNode

/**
 * Gives each instruction that can be in a stack trace the number that Android would print for it, which is what R8's
 * mapping file speaks of: its line, or in code without lines its address.
 */
fun numberAsOnAndroid(code: DexCodeNode) {
    val lines =
        code.debugNode
            ?.debugNodes
            .orEmpty()
            .filterIsInstance<LineNumber>()
            .associate { it.label to it.line }
    val numbers = DexDebugNode()
    val statements = ArrayList<DexStmtNode>()
    var address = 0
    var line: Int? = null
    var last: Int? = null
    for (statement in code.stmts) {
        if (statement is DexLabelStmtNode) {
            line = lines[statement.label] ?: line
        } else {
            val number = line ?: address
            if (statement.op.canThrow() && number != last) {
                statements += DexLabelStmtNode(DexLabel().also { numbers.visitLineNumber(number, it) })
                last = number
            }
            address += statement.op.format.size
        }
        statements += statement
    }
    code.stmts = statements
    code.debugNode = numbers
}

/** Of several lines that start at one instruction the JVM reports the first, whose code has moved elsewhere. */
fun dropEmptyLines(method: MethodNode) {
    var empty = true
    for (node in method.instructions.reversed()) {
        if (node is LineNumberNode) {
            if (empty) method.instructions.remove(node)
            empty = true
        } else if (node.opcode >= 0) {
            empty = false
        }
    }
}
