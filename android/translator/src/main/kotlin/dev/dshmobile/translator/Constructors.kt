package dev.dshmobile.translator

import com.googlecode.d2j.Method
import com.googlecode.dex2jar.ir.IrMethod
import com.googlecode.dex2jar.ir.expr.Exprs
import com.googlecode.dex2jar.ir.expr.InvokeExpr
import com.googlecode.dex2jar.ir.expr.NewExpr
import com.googlecode.dex2jar.ir.expr.Value
import com.googlecode.dex2jar.ir.stmt.AssignStmt
import com.googlecode.dex2jar.ir.stmt.LabelStmt
import org.objectweb.asm.ClassReader
import org.objectweb.asm.ClassWriter
import org.objectweb.asm.Opcodes.ACC_PUBLIC
import org.objectweb.asm.Opcodes.ACC_SYNTHETIC
import org.objectweb.asm.Opcodes.INVOKESPECIAL
import org.objectweb.asm.commons.GeneratorAdapter

private const val INIT = "<init>"

/**
 * Undoes R8's inlining of constructors.
 *
 * Dex lets any ancestor's constructor initialise an object, and the JVM does not. Such a call goes to an added
 * constructor instead, which passes its arguments up, class by class, to the one that was meant.
 */
class Constructors(private val hierarchy: Hierarchy) {
    /** For each class, the ancestors' constructors that it must lead to. */
    private val wanted = HashMap<String, MutableSet<Method>>()

    val changed: Set<String> get() = wanted.keys

    fun redirect(code: IrMethod) {
        val calls =
            code.stmts
                .mapNotNull { (if (it is AssignStmt) it.op2 else it.op) as? InvokeExpr }
                .filter { it.name == INIT }
        if (calls.isEmpty()) return
        val values =
            code.stmts
                .flatMap { if (it is LabelStmt) it.phis.orEmpty() else listOf(it) }
                .filterIsInstance<AssignStmt>()
                .associate { it.op1 to it.op2 }
        for (call in calls) {
            val created = creation(call.ops[0], values, HashSet())
            if (call.owner == (created?.type ?: code.owner)) continue
            val first = created?.type?.let(::internalName) ?: hierarchy.outline(internalName(code.owner))?.parent
            if (first != null && first != internalName(call.owner)) redirect(call, first)
        }
    }

    fun addedTo(name: String, bytes: ByteArray): ByteArray {
        val targets = wanted[name] ?: return bytes
        val reader = ClassReader(bytes)
        val writer = ClassWriter(reader, ClassWriter.COMPUTE_MAXS).also { reader.accept(it, 0) }
        for (target in targets) {
            val own = marked(name, target).desc
            val arrived = reader.superName == internalName(target.owner)
            val access = ACC_PUBLIC or ACC_SYNTHETIC
            with(GeneratorAdapter(writer.visitMethod(access, INIT, own, null, null), access, INIT, own)) {
                loadThis()
                loadArgs(0, if (arrived) target.parameterTypes.size else argumentTypes.size)
                visitMethodInsn(INVOKESPECIAL, reader.superName, INIT, if (arrived) target.desc else own, false)
                returnValue()
                endMethod()
            }
        }
        return writer.toByteArray()
    }

    private fun redirect(call: InvokeExpr, first: String) {
        val skipped = hierarchy.lineage(first).takeWhile { it != internalName(call.owner) }
        check(skipped.all { hierarchy.home(it) != null }) { "${call.method} cannot initialise a $first" }
        skipped.forEach { wanted.getOrPut(it, ::LinkedHashSet) += call.method }
        call.method = marked(first, call.method)
        call.ops = arrayOf(*call.ops, Exprs.nNull(), Exprs.nNull())
    }

    /** Two more parameters tell it from the real constructors. Their types must exist, since reflection loads them. */
    private fun marked(owner: String, target: Method) =
        Method("L$owner;", INIT, target.parameterTypes + target.owner + "Ljava/lang/Void;", "V")

    /** The `new` that a value comes from, through any copies, or null for a constructor's own `this`. */
    private fun creation(value: Value?, values: Map<Value, Value>, seen: MutableSet<Value>): NewExpr? = when {
        value == null || !seen.add(value) -> null
        value is NewExpr -> value
        value.vt == Value.VT.PHI -> value.ops.firstNotNullOfOrNull { creation(it, values, seen) }
        else -> creation(values[value], values, seen)
    }
}
