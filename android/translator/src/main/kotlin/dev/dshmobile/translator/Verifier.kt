package dev.dshmobile.translator

import org.objectweb.asm.ClassReader
import org.objectweb.asm.ClassWriter
import org.objectweb.asm.tree.ClassNode
import org.objectweb.asm.tree.MethodNode
import org.objectweb.asm.tree.analysis.Analyzer
import org.objectweb.asm.tree.analysis.BasicVerifier
import java.lang.classfile.ClassFile
import java.lang.classfile.ClassHierarchyResolver
import java.lang.classfile.ClassHierarchyResolver.ClassHierarchyInfo
import java.lang.constant.ClassDesc

/**
 * Writes class files that hold only verified code, since the phone's JVMs do not verify.
 *
 * It uses the JDK's verifier as a library, which loads no class, and so gets past those that are missing.
 */
class Verifier(private val hierarchy: Hierarchy, private val failures: Failures) {
    private val jdk = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(ClassHierarchyResolver(::describe)))

    fun verified(node: ClassNode): ByteArray {
        runCatching { return written(node).also(::verify) }
        for (method in node.methods) {
            runCatching { verifyAlone(node, method) }.onFailure { failures.replace(node.name, method, it.toString()) }
        }
        return written(node)
    }

    private fun verifyAlone(owner: ClassNode, method: MethodNode) {
        val alone = ClassNode()
        alone.visit(owner.version, owner.access, owner.name, null, owner.superName, owner.interfaces.toTypedArray())
        alone.fields = owner.fields
        alone.methods.add(method)
        val misses = hierarchy.misses
        val bytes = written(alone)
        try {
            verify(bytes)
        } catch (error: VerifyError) {
            if (hierarchy.misses == misses) throw error
            // Nobody knows what a missing class extends. Android lets such code run, so check all but the classes.
            val measured = ClassNode().also { ClassReader(bytes).accept(it, 0) }
            Analyzer(BasicVerifier()).analyze(owner.name, measured.methods.single())
        }
    }

    private fun verify(bytes: ByteArray) {
        jdk.verify(bytes).firstOrNull()?.let { throw it }
    }

    private fun written(node: ClassNode): ByteArray {
        val writer =
            object : ClassWriter(COMPUTE_FRAMES) {
                override fun getCommonSuperClass(one: String, other: String) =
                    hierarchy.lineage(one).firstOrNull(hierarchy.lineage(other)::contains) ?: OBJECT
            }
        node.accept(writer)
        return writer.toByteArray()
    }

    /** A missing class passes for an interface, to which anything may be assigned. */
    private fun describe(type: ClassDesc): ClassHierarchyInfo {
        val name = internalName(type.descriptorString())
        val outline = hierarchy.outline(name)
        if (outline == null || outline.isInterface) return ClassHierarchyInfo.ofInterface()
        // The verifier would follow a circle of superclasses for ever.
        val parent = outline.parent?.takeIf { name !in hierarchy.lineage(it) }
        return ClassHierarchyInfo.ofClass(parent?.let(ClassDesc::ofInternalName))
    }
}
