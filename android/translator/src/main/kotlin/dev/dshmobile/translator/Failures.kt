package dev.dshmobile.translator

import org.objectweb.asm.Type
import org.objectweb.asm.commons.GeneratorAdapter
import org.objectweb.asm.tree.MethodNode

private const val REASON_LENGTH = 300

/** The methods that could not be translated. Each throws when it is called. */
class Failures {
    val messages = mutableListOf<String>()

    fun replace(owner: String, method: MethodNode, reason: String) {
        val name = "${owner.replace('/', '.')}.${method.name}${method.desc}"
        val message = "The embedded phone could not translate $name from dex: ${reason.lines().first().take(
            REASON_LENGTH,
        )}"
        messages += message
        method.instructions.clear()
        method.tryCatchBlocks.clear()
        method.localVariables = null
        GeneratorAdapter(
            method,
            method.access,
            method.name,
            method.desc,
        ).throwException(Type.getType(Error::class.java), message)
    }
}
