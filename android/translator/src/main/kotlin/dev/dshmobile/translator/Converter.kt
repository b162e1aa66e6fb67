package dev.dshmobile.translator

import com.googlecode.d2j.dex.Dex2Asm
import com.googlecode.d2j.node.DexClassNode
import com.googlecode.d2j.node.DexMethodNode
import com.googlecode.dex2jar.ir.IrMethod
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
    fun convert(source: DexClassNode): ClassNode {
        val node = ClassNode()
        convertClass(source) { node }
        node.version = V1_8
        node.sourceFile = source.source
        // Libraries that serialise by reflection pass over what is synthetic.
        node.access = node.access or (source.access and ACC_SYNTHETIC)
        node.fields.zip(source.fields.orEmpty()) { field, original ->
            field.access = field.access or (original.access and ACC_SYNTHETIC)
        }
        node.methods.forEach(::markInterfaceCalls)
        return node
    }

    override fun convertCode(source: DexMethodNode, method: MethodVisitor, context: ClzCtx) {
        try {
            super.convertCode(source, method, context)
        } catch (error: RuntimeException) {
            failures.replace(internalName(source.method.owner), method as MethodNode, error.toString())
        }
    }

    override fun optimize(code: IrMethod) {
        constructors.redirect(code)
        super.optimize(code)
    }

    /** Dex does not say whether the owner of a static or super call is an interface, and a class file must. */
    private fun markInterfaceCalls(method: MethodNode) {
        for (call in method.instructions) {
            if (call is MethodInsnNode && (call.opcode == INVOKESTATIC || call.opcode == INVOKESPECIAL)) {
                call.itf = hierarchy.outline(call.owner)?.isInterface == true
            }
        }
    }
}
