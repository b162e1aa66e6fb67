package dev.dshmobile.runtime.process

import org.objectweb.asm.ClassReader
import org.objectweb.asm.ClassVisitor
import org.objectweb.asm.ClassWriter
import org.objectweb.asm.MethodVisitor
import org.objectweb.asm.Opcodes.ASM9
import org.objectweb.asm.Opcodes.INVOKESTATIC
import org.objectweb.asm.Type

private val LOADERS = listOf("java/lang/System", "java/lang/Runtime")
private val METHODS = listOf("load", "loadLibrary")

/** What an app's calls to load a native library become. The JVM would try to link it against the computer's own. */
object NativeCode {
    @JvmStatic
    fun load(library: String?): Unit =
        throw UnsatisfiedLinkError(logLimit("native libraries, and the app loads $library"))

    @JvmStatic
    fun load(runtime: Runtime?, library: String?) = load(library)
}

fun refusingNativeCode(classFile: ByteArray): ByteArray {
    val text = String(classFile, Charsets.ISO_8859_1)
    // In the constant pool a name follows its length.
    if (METHODS.none { "${it.length.toChar()}$it" in text } || LOADERS.none { it in text }) return classFile
    val reader = ClassReader(classFile)
    val writer = ClassWriter(reader, 0)
    val methods = object : ClassVisitor(ASM9, writer) {
        override fun visitMethod(access: Int, name: String, type: String, generic: String?, throws: Array<String>?) =
            LoadCalls(super.visitMethod(access, name, type, generic, throws))
    }
    reader.accept(methods, 0)
    return writer.toByteArray()
}

private class LoadCalls(next: MethodVisitor) : MethodVisitor(ASM9, next) {
    override fun visitMethodInsn(opcode: Int, owner: String, name: String, type: String, isInterface: Boolean) {
        if (owner !in LOADERS || name !in METHODS) return super.visitMethodInsn(opcode, owner, name, type, isInterface)
        val taking = if (opcode == INVOKESTATIC) type else "(L$owner;${type.drop(1)}"
        super.visitMethodInsn(INVOKESTATIC, Type.getInternalName(NativeCode::class.java), "load", taking, false)
    }
}
