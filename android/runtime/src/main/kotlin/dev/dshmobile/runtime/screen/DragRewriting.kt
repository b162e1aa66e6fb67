package dev.dshmobile.runtime.screen

import org.objectweb.asm.ClassReader
import org.objectweb.asm.ClassWriter
import org.objectweb.asm.Opcodes.INVOKESTATIC
import org.objectweb.asm.Opcodes.INVOKEVIRTUAL
import org.objectweb.asm.Type
import org.objectweb.asm.tree.ClassNode
import org.objectweb.asm.tree.MethodInsnNode

private const val ARGUMENTS = "Landroid/content/ClipData;Landroid/view/View\$DragShadowBuilder;Ljava/lang/Object;I)Z"
private val NAMES = listOf("startDrag", "startDragAndDrop")

/** Sends an app's drags to [DragAndDrop]. A shadow of `View` would not do, since those of its subclasses ignore it. */
fun draggingWithoutSurface(classFile: ByteArray): ByteArray {
    if (ARGUMENTS !in String(classFile, Charsets.ISO_8859_1)) return classFile
    val node = ClassNode().also { ClassReader(classFile).accept(it, 0) }
    for (call in node.methods.flatMap { it.instructions }.filterIsInstance<MethodInsnNode>()) {
        if (call.opcode == INVOKEVIRTUAL && call.name in NAMES && call.desc == "($ARGUMENTS") {
            call.opcode = INVOKESTATIC
            call.owner = Type.getInternalName(DragAndDrop::class.java)
            call.name = "start"
            call.desc = "(Landroid/view/View;$ARGUMENTS"
        }
    }
    return ClassWriter(0).also(node::accept).toByteArray()
}
