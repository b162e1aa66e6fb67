package dev.dshmobile.translator

import org.objectweb.asm.ClassReader
import org.objectweb.asm.Opcodes.ACC_INTERFACE
import java.util.zip.ZipFile

const val OBJECT = "java/lang/Object"

class Outline(val parent: String?, access: Int) {
    val isInterface = access and ACC_INTERFACE != 0
}

/** Finds classes as a phone does: in the platform, then in each dex file in turn. */
class Hierarchy(private val android: ZipFile, dexes: List<Dex>) {
    private val jdk =
        ModuleLayer
            .boot()
            .modules()
            .flatMap { module -> module.packages.map { it.replace('.', '/') to module } }
            .toMap()
    private val homes = buildMap { dexes.forEach { dex -> dex.defined.forEach { putIfAbsent(it, dex) } } }
    private val outlines = HashMap<String, Outline?>()

    /** How often a class was asked for that is nowhere. */
    var misses = 0
        private set

    /** The dex file whose definition counts, unless the class is the platform's or is nowhere. */
    fun home(name: String): Dex? = homes[name]?.takeIf { inPlatform(name) == null }

    fun outline(name: String): Outline? {
        if (name !in outlines) outlines[name] = read(name)
        return outlines[name].also { if (it == null) misses++ }
    }

    /** The class, then its ancestors as far as they are known. */
    fun lineage(name: String): Set<String> = buildSet {
        var next: String? = name
        while (next != null && add(next)) next = outline(next)?.parent
    }

    private fun read(name: String): Outline? =
        inPlatform(name)?.let(::ClassReader)?.let { Outline(it.superName, it.access) }
            ?: homes[name]?.withoutCode(name)?.let { Outline(it.superClass?.let(::internalName), it.access) }

    private fun inPlatform(name: String): ByteArray? {
        val file = "$name.class"
        val stream = jdk[name.substringBeforeLast('/', "")]?.getResourceAsStream(file)
        return (stream ?: android.getEntry(file)?.let(android::getInputStream))?.use { it.readBytes() }
    }
}
