package dev.dshmobile.runtime.time

import org.objectweb.asm.ClassReader
import org.objectweb.asm.ClassVisitor
import org.objectweb.asm.ClassWriter
import org.objectweb.asm.MethodVisitor
import org.objectweb.asm.Opcodes.ASM9
import org.objectweb.asm.Opcodes.INVOKESTATIC
import org.objectweb.asm.Type

private val WALL_CLOCK = Type.getInternalName(WallClock::class.java)
private val MENTIONS = listOf("currentTimeMillis", "java/util/Date", "java/time/")

/** A JVM has no date of its own to set, so a class that reads the computer's is made to read the phone's. */
fun followingWallClock(classFile: ByteArray): ByteArray {
    val text = String(classFile, Charsets.ISO_8859_1)
    if (MENTIONS.none { it in text }) return classFile
    val reader = ClassReader(classFile)
    val writer = ClassWriter(reader, ClassWriter.COMPUTE_MAXS)
    val methods = object : ClassVisitor(ASM9, writer) {
        override fun visitMethod(access: Int, name: String, type: String, generic: String?, throws: Array<String>?) =
            ClockCalls(super.visitMethod(access, name, type, generic, throws))
    }
    reader.accept(methods, 0)
    return writer.toByteArray()
}

private class ClockCalls(next: MethodVisitor) : MethodVisitor(ASM9, next) {
    override fun visitMethodInsn(opcode: Int, owner: String, name: String, type: String, isInterface: Boolean) = when {
        owner == "java/lang/System" && name == "currentTimeMillis" -> push(name, "J")

        owner == "java/util/Date" && name == "<init>" && type == "()V" -> {
            push("currentTimeMillis", "J")
            super.visitMethodInsn(opcode, owner, name, "(J)V", isInterface)
        }

        owner.startsWith("java/time/") && name == "now" && type.startsWith("()") -> {
            push("clock", "Ljava/time/Clock;")
            super.visitMethodInsn(opcode, owner, name, "(Ljava/time/Clock;${type.drop(1)}", isInterface)
        }

        else -> super.visitMethodInsn(opcode, owner, name, type, isInterface)
    }

    private fun push(function: String, result: String) =
        super.visitMethodInsn(INVOKESTATIC, WALL_CLOCK, function, "()$result", false)
}
