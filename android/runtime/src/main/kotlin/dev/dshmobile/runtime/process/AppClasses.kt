package dev.dshmobile.runtime.process

import dev.dshmobile.runtime.time.followingWallClock
import java.io.File
import java.net.URLClassLoader
import java.util.zip.ZipFile

/** Loads the app and its libraries, which a spare knows nothing of. */
class AppClasses(jars: List<String>) :
    URLClassLoader(jars.map { File(it).toURI().toURL() }.toTypedArray(), AppClasses::class.java.classLoader) {
    private val archives = jars.map(::ZipFile)

    /** The app's own first, since the parent would search every jar of Robolectric. Kotlin's library is shared. */
    override fun loadClass(name: String, resolve: Boolean): Class<*> = synchronized(getClassLoadingLock(name)) {
        findLoadedClass(name) ?: own(name) ?: parent.loadClass(name)
    }

    private fun own(name: String): Class<*>? {
        if (name.startsWith("kotlin.") || name.startsWith("java.")) return null
        val bytes = archives.firstNotNullOfOrNull { it.classFile(name) }?.let(::followingWallClock)
        return bytes?.let { defineClass(name, it, 0, it.size) }
    }
}
