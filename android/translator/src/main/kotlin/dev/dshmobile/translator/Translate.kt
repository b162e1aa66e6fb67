@file:JvmName("Translate")

package dev.dshmobile.translator

import java.io.File
import java.time.LocalDateTime
import java.util.zip.Deflater
import java.util.zip.ZipEntry
import java.util.zip.ZipFile
import java.util.zip.ZipOutputStream
import kotlin.system.exitProcess

/** The exit status that blames the input. */
const val REFUSED = 3

/**
 * Arguments: Android's jar, a directory to write in, the names of the dex files that need no translation of their own
 * (with commas between them), and all dex files in Android's order.
 *
 * A dex file is independent if it would translate the same without the others. Its jar and its list of failures go to
 * `independent/NAME`, where the caller may keep them for other APKs. Those of any other file go to `NAME`.
 */
fun main(arguments: Array<String>) {
    val (android, out, kept) = arguments
    try {
        val dexes = arguments.drop(3).map { Dex(File(it)) }
        translate(dexes, Hierarchy(ZipFile(android), dexes), kept.split(','), File(out))
    } catch (error: Damaged) {
        println(error.message)
        exitProcess(REFUSED)
    }
}

private fun translate(dexes: List<Dex>, hierarchy: Hierarchy, kept: List<String>, out: File) {
    val (closed, dependent) = dexes.partition { dex -> dex.mentioned().all { (hierarchy.home(it) ?: dex) == dex } }
    val together = Translation(hierarchy).apply { add(dependent) }
    val changed = together.changed().mapNotNull(hierarchy::home).toSet()
    val (drawnIn, independent) = closed.partition(changed::contains)
    together.add(drawnIn)
    for (dex in dependent + drawnIn) together.write(dex, out.resolve(dex.file.name))
    for (dex in independent.filter { it.file.name !in kept }) {
        Translation(hierarchy).apply { add(listOf(dex)) }.write(dex, out.resolve("independent/${dex.file.name}"))
    }
}

private class Translation(private val hierarchy: Hierarchy) {
    private val constructors = Constructors(hierarchy)
    private val nestings = HashMap<String, MutableList<Nesting>>()
    private val classes = HashMap<Dex, Map<String, ByteArray>>()
    private val failures = HashMap<Dex, Failures>()

    /** The classes to which the code translated so far adds something. */
    fun changed() = constructors.changed + nestings.keys

    fun add(dexes: List<Dex>) {
        val own = dexes.associateWith { dex -> dex.defined.filter { hierarchy.home(it) == dex } }
        for (nesting in own.flatMap { (dex, names) -> names.mapNotNull { Nesting.of(dex.withoutCode(it)) } }) {
            for (name in listOf(nesting.name, nesting.outer)) nestings.getOrPut(name, ::ArrayList) += nesting
        }
        for ((dex, names) in own) {
            val failed = failures.getOrPut(dex, ::Failures)
            val converter = Converter(hierarchy, constructors, failed)
            val verifier = Verifier(hierarchy, failed)
            classes[dex] =
                names.associateWith { name ->
                    val node = converter.convert(dex.whole(name))
                    nestings[name]?.forEach { it.noteOn(node) }
                    verifier.verified(node)
                }
        }
    }

    fun write(dex: Dex, directory: File) {
        directory.mkdirs()
        directory.resolve("failures").writeText(failures.getValue(dex).messages.joinToString("") { "$it\n" })
        ZipOutputStream(directory.resolve("classes.jar").outputStream().buffered()).use { jar ->
            jar.setLevel(Deflater.NO_COMPRESSION)
            for ((name, bytes) in classes.getValue(dex)) {
                jar.putNextEntry(ZipEntry("$name.class").apply { timeLocal = LocalDateTime.of(2000, 1, 1, 0, 0) })
                jar.write(constructors.addedTo(name, bytes))
            }
        }
    }
}
