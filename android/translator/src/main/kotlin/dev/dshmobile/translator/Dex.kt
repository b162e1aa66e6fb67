package dev.dshmobile.translator

import com.googlecode.d2j.node.DexClassNode
import com.googlecode.d2j.node.DexFileNode
import com.googlecode.d2j.reader.DexFileReader
import com.googlecode.d2j.util.Mutf8
import java.io.File
import java.nio.ByteBuffer
import java.nio.ByteOrder

private const val STRING_TABLE = 0x3c
private const val TYPE_COUNT = 0x40
private const val TYPE_TABLE = 0x44

class Damaged(file: File, cause: Exception) :
    Exception("${file.name} cannot be read: ${generateSequence<Throwable>(cause) { it.cause }.last()}")

/** `Ljava/lang/Object;` as the JVM names it: `java/lang/Object`. */
fun internalName(descriptor: String) = descriptor.substring(1, descriptor.length - 1)

/** One dex file, whose classes are read as they are asked for. */
class Dex(val file: File) {
    private val bytes = file.readBytes()
    private val reader = reading { DexFileReader(bytes) }
    private val positions = reading { reader.classNames.withIndex().associate { internalName(it.value) to it.index } }

    val defined: Set<String> get() = positions.keys

    fun whole(name: String) = read(name, 0)

    fun withoutCode(name: String) = read(name, DexFileReader.SKIP_CODE)

    /** Every class that the file names. dex2jar keeps this table to itself. */
    fun mentioned(): List<String> = reading {
        val data = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN)
        List(data.getInt(TYPE_COUNT)) { type ->
            val string = data.getInt(data.getInt(TYPE_TABLE) + 4 * type)
            data.position(data.getInt(data.getInt(STRING_TABLE) + 4 * string))
            DexFileReader.readULeb128i(data)
            Mutf8.decode(data, StringBuilder()).trimStart('[')
        }.filter { it.startsWith('L') }.map(::internalName)
    }

    private fun read(name: String, options: Int): DexClassNode = reading {
        DexFileNode().also { reader.accept(it, positions.getValue(name), options) }.clzs.single()
    }

    private fun <T> reading(action: () -> T): T = try {
        action()
    } catch (error: Exception) {
        throw Damaged(file, error)
    }
}
