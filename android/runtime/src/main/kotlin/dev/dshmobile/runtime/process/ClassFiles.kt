package dev.dshmobile.runtime.process

import java.util.zip.ZipFile

/** Much cheaper than a class loader's own way, which goes through a URL. */
fun ZipFile.classFile(name: String): ByteArray? = getEntry("${name.replace('.', '/')}.class")?.let { entry ->
    getInputStream(entry).use { it.readNBytes(entry.size.toInt()) }
}
