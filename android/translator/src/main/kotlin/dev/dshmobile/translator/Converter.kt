package dev.dshmobile.translator

import com.googlecode.d2j.dex.Dex2Asm
import com.googlecode.d2j.node.DexClassNode
import com.googlecode.d2j.node.DexCodeNode
import com.googlecode.d2j.node.DexMethodNode
import com.googlecode.d2j.reader.Op
import com.googlecode.dex2jar.ir.IrMethod
import com.googlecode.dex2jar.ir.expr.BinopExpr
import com.googlecode.dex2jar.ir.expr.Exprs
import com.googlecode.dex2jar.ir.expr.Value.VT
import com.googlecode.dex2jar.ir.stmt.AssignStmt
import com.googlecode.dex2jar.ir.stmt.Stmts
import com.googlecode.dex2jar.ir.ts.Transformer
import org.objectweb.asm.ClassVisitor
import org.objectweb.asm.MethodVisitor
import org.objectweb.asm.Opcodes.ACC_SYNTHETIC
import org.objectweb.asm.Opcodes.INVOKESPECIAL
import org.objectweb.asm.Opcodes.INVOKESTATIC
import org.objectweb.asm.Opcodes.V1_8
import org.objectweb.asm.tree.ClassNode
import org.objectweb.asm.tree.MethodInsnNode
import org.objectweb.asm.tree.MethodNode

/** dex2jar, with what it drops or gets wrong put right. */
class Converter(
    private val hierarchy: Hierarchy,
    private val constructors: Constructors,
    private val failures: Failures,
) : Dex2Asm() {
    private val bodies = HashMap<DexMethodNode, DexCodeNode?>()

    fun convert(source: DexClassNode): ClassNode {
        val node = ClassNode()
        // Kept from `convertClass`, which splits long strings in a way that overwrites other registers.
        source.methods?.forEach {
            bodies[it] = it.codeNode
            it.codeNode = null
        }
        convertClass(source) { node }
        node.version = V1_8
        node.sourceFile = source.source
        // Libraries that serialise by reflection pass over what is synthetic.
        node.access = node.access or (source.access and ACC_SYNTHETIC)
        node.fields.zip(source.fields.orEmpty()) { field, original ->
            field.access = field.access or (original.access and ACC_SYNTHETIC)
        }
        node.methods.onEach(::markInterfaceCalls).forEach(::dropEmptyLines)
        return node
    }

    override fun convertMethod(owner: DexClassNode, source: DexMethodNode, visitor: ClassVisitor, context: ClzCtx) {
        source.codeNode = bodies.remove(source)
        super.convertMethod(owner, source, visitor, context)
    }

    override fun convertCode(source: DexMethodNode, method: MethodVisitor, context: ClzCtx) {
        try {
            check(source.codeNode.stmts.none { it.op == Op.BAD_OP }) { "It holds an unknown instruction" }
            numberAsOnAndroid(source.codeNode)
            super.convertCode(source, method, context)
        } catch (error: RuntimeException) {
            failures.replace(internalName(source.method.owner), method as MethodNode, error.toString())
        }
    }

    override fun optimize(code: IrMethod) {
        constructors.redirect(code)
        pinRemainders(code)
        PASSES.forEach { it.transform(code) }
    }

    /** dex2jar moves `a % b` about, even out of a `try`, as if it could not throw. It leaves `a / b` in its place. */
    private fun pinRemainders(code: IrMethod) {
        for (statement in code.stmts.filterIsInstance<AssignStmt>()) {
            val value = statement.op2
            if (value is BinopExpr && value.vt == VT.REM && value.type in listOf("I", "J")) {
                val unused = Exprs.nLocal(code.locals.size).also(code.locals::add)
                code.stmts.insertBefore(
                    statement,
                    Stmts.nAssign(unused, Exprs.nDiv(value.op1, value.op2, value.type)),
                )
            }
        }
    }

    /** Dex does not say whether the owner of a static or super call is an interface, and a class file must. */
    private fun markInterfaceCalls(method: MethodNode) {
        for (call in method.instructions) {
            if (call is MethodInsnNode && (call.opcode == INVOKESTATIC || call.opcode == INVOKESPECIAL)) {
                call.itf = hierarchy.outline(call.owner)?.isInterface == true
            }
        }
    }

    private companion object {
        private val TIDYING = listOf(T_DEAD_CODE, T_REMOVE_LOCAL, T_REMOVE_CONST)

        /** dex2jar's own, less those that fold arrays into literals: they move an array's creation into a loop. */
        val PASSES: List<Transformer> =
            listOf(T_CLEAN_LABEL) + TIDYING + listOf(T_ZERO, T_NPE) + TIDYING + listOf(T_NEW, T_AGG, T_VOID_INVOKE) +
                TIDYING + listOf(T_TYPE, T_UNSSA, T_TRIM_EX, T_IR_2_J_REG_ASSIGN)

        init {
            // dex2jar believes that `array[index]` cannot throw, and drops the handlers around it.
            val flags = VT::class.java.getDeclaredField("flags").apply { isAccessible = true }
            flags.set(VT.ARRAY, flags.get(VT.FIELD))
        }
    }
}
