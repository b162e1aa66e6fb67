package dev.dshmobile.runtime.host

import org.objectweb.asm.ClassReader
import org.objectweb.asm.ClassVisitor
import org.objectweb.asm.ClassWriter
import org.objectweb.asm.Handle
import org.objectweb.asm.MethodVisitor
import org.objectweb.asm.Opcodes.ASM9
import org.objectweb.asm.Opcodes.INVOKESPECIAL
import org.objectweb.asm.Opcodes.INVOKESTATIC
import java.io.File
import java.net.URI
import java.nio.file.FileSystem
import java.nio.file.FileSystems
import java.nio.file.Path
import kotlin.io.path.Path
import kotlin.io.path.createParentDirectories
import kotlin.io.path.extension
import kotlin.io.path.readBytes
import kotlin.io.path.walk
import kotlin.io.path.writeBytes

private const val DISPATCHER = "org/robolectric/internal/bytecode/InvokeDynamicSupport"
private const val FIXED_CALLS = "dev/dshmobile/runtime/host/FixedCalls"
private const val INTERCEPTS = "bootstrapIntrinsic"
private val DISPATCHES = mapOf("bootstrap" to INVOKESPECIAL, "bootstrapStatic" to INVOKESTATIC)

// What any app runs. The rest of Android works as it is, only slower.
private val PACKAGES =
    "animation app content graphics icu net os text util view widget window".split(" ").map { "android/$it" } +
        "graphics policy util view widget".split(" ").map { "com/android/internal/$it" } + "libcore"
private val READ_AT_EVERY_START = listOf("resources.arsc", "native/linux", "icu")

/**
 * Robolectric's Android looks for a shadow on the first call of every method, which is a large part of the cost of a
 * process. In a copy of its jar, this makes the methods that no shadow mentions call their own code directly, and
 * leaves the others to [FixedCalls]. The copy also holds the shadows, and what every start reads is uncompressed.
 */
object DirectCalls {
    /** Arguments: the jar to change, then the jars that hold shadows. */
    @JvmStatic
    fun main(arguments: Array<String>) {
        val shadows = Shadows(arguments.drop(1))
        val address = URI("jar:${File(arguments[0]).toURI()}")
        FileSystems.newFileSystem(address, mapOf("noCompression" to "true")).use { jar ->
            val files = PACKAGES.flatMap { jar.getPath(it).walk() }.filter { it.extension == "class" }
            files.forEach { it.writeBytes(rewritten(it.readBytes(), shadows)) }
            // Written back as they are, these are no longer compressed.
            READ_AT_EVERY_START.flatMap { jar.getPath(it).walk() }.forEach { it.writeBytes(it.readBytes()) }
            arguments.drop(1).forEach { copyClasses(Path(it), jar) }
        }
    }

    /** Robolectric looks for a class in this jar first, and failing that in every module of the JDK. */
    private fun copyClasses(from: Path, jar: FileSystem) = FileSystems.newFileSystem(from, null as ClassLoader?).use {
        for (file in it.getPath("/").walk().filter { file -> file.extension == "class" }) {
            jar.getPath(file.toString()).createParentDirectories().writeBytes(file.readBytes())
        }
    }

    private fun rewritten(classFile: ByteArray, shadows: Shadows): ByteArray {
        val reader = ClassReader(classFile)
        val writer = ClassWriter(0)
        val shadowed = { method: String -> shadows.mayCover(reader.className, method) }
        val methods = object : ClassVisitor(ASM9, writer) {
            override fun visitMethod(access: Int, name: String, type: String, full: String?, throws: Array<String>?) =
                Calls(super.visitMethod(access, name, type, full, throws), shadowed)
        }
        reader.accept(methods, 0)
        return writer.toByteArray()
    }
}

private class Calls(next: MethodVisitor, private val shadowed: (String) -> Boolean) : MethodVisitor(ASM9, next) {
    /** The dispatcher is given the method's own code, and 1 if that is native. */
    override fun visitInvokeDynamicInsn(name: String, type: String, bootstrap: Handle, vararg arguments: Any) {
        if (bootstrap.owner != DISPATCHER || bootstrap.name == INTERCEPTS) {
            return super.visitInvokeDynamicInsn(name, type, bootstrap, *arguments)
        }
        val opcode = DISPATCHES[bootstrap.name]
        if (opcode == null || arguments[1] != 0 || shadowed(name)) {
            val fixed = Handle(bootstrap.tag, FIXED_CALLS, bootstrap.name, bootstrap.desc, false)
            return super.visitInvokeDynamicInsn(name, type, fixed, *arguments)
        }
        val code = arguments[0] as Handle
        super.visitMethodInsn(opcode, code.owner, code.name, code.desc, code.isInterface)
    }
}
