package dev.dshmobile.translator

import com.googlecode.d2j.DexConstants
import com.googlecode.d2j.DexType
import com.googlecode.d2j.Method
import com.googlecode.d2j.node.DexClassNode
import org.objectweb.asm.tree.ClassNode

/** Where a nested class was declared. Dex notes it on that class alone; the JVM wants it on the outer one too. */
class Nesting(
    val name: String,
    val outer: String,
    private val method: Method?,
    private val simpleName: String?,
    private val access: Int,
) {
    private val isMember = method == null && simpleName != null

    fun noteOn(node: ClassNode) {
        node.visitInnerClass(name, outer.takeIf { isMember }, simpleName, access)
        if (node.name == name && !isMember) node.visitOuterClass(outer, method?.name, method?.desc)
    }

    companion object {
        fun of(node: DexClassNode): Nesting? {
            fun value(annotation: String, item: String = "value") = node.anns
                ?.find { it.type == annotation }
                ?.items
                ?.find { it.name == item }
                ?.value

            val method = value(DexConstants.ANNOTATION_ENCLOSING_METHOD_TYPE) as? Method
            val outer = method?.owner ?: (value(DexConstants.ANNOTATION_ENCLOSING_CLASS_TYPE) as? DexType)?.desc
            if (outer == null || outer == node.className) return null
            val simpleName = value(DexConstants.ANNOTATION_INNER_CLASS_TYPE, "name") as? String
            val access = value(DexConstants.ANNOTATION_INNER_CLASS_TYPE, "accessFlags") as? Int ?: node.access
            return Nesting(internalName(node.className), internalName(outer), method, simpleName, access)
        }
    }
}
