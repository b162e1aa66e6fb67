package dev.dshmobile.runtime.host

import org.objectweb.asm.ClassReader
import org.objectweb.asm.Type
import org.objectweb.asm.tree.AnnotationNode
import org.objectweb.asm.tree.ClassNode
import java.util.zip.ZipFile

private const val IMPLEMENTS = "Lorg/robolectric/annotation/Implements;"

/** Which of Android's methods the shadows in these jars may replace. It errs towards yes. */
class Shadows(jars: List<String>) {
    private val classes = jars.flatMap(::read).associateBy { it.name }
    private val byTarget = classes.values.filter { it.declaration != null }.groupBy(::target)
    private val names = byTarget.mapValues { (_, shadows) -> shadows.flatMap(::lineage).flatMap(::mentions).toSet() }
    private val silenced = byTarget.filterValues { it.flatMap(::lineage).any(::silencesTheRest) }.keys

    fun mayCover(className: String, method: String) = className in silenced || method in names[className].orEmpty()

    private fun read(jar: String): List<ClassNode> = ZipFile(jar).use { archive ->
        archive.entries().toList().filter { it.name.endsWith(".class") }.map { entry ->
            ClassNode().also { ClassReader(archive.getInputStream(entry)).accept(it, ClassReader.SKIP_CODE) }
        }
    }

    private fun target(shadow: ClassNode): String? {
        val named = (shadow.declaration?.get("className") as String?)?.ifEmpty { null }
        return named?.replace('.', '/') ?: (shadow.declaration?.get("value") as Type?)?.internalName
    }

    private fun lineage(shadow: ClassNode) = generateSequence(shadow) { classes[it.superName] }.toList()

    /** A shadow's method has the name of the one that it replaces, or gives that name in an annotation. */
    private fun mentions(shadow: ClassNode): List<String> = shadow.methods.flatMap { method ->
        method.visibleAnnotations.orEmpty().flatMap { it.values.orEmpty().filterIsInstance<String>() } + method.name
    }

    private fun silencesTheRest(shadow: ClassNode) = shadow.declaration?.get("callThroughByDefault") == false

    private val ClassNode.declaration get() = visibleAnnotations?.find { it.desc == IMPLEMENTS }

    private fun AnnotationNode.get(key: String) = values.orEmpty().chunked(2).find { it[0] == key }?.get(1)
}
