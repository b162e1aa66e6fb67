package dev.dshmobile.runtime.host

import dev.dshmobile.runtime.process.classFile
import org.robolectric.internal.AndroidSandbox.SdkSandboxClassLoader
import org.robolectric.internal.bytecode.ClassInstrumentor
import org.robolectric.internal.bytecode.InstrumentationConfiguration
import org.robolectric.pluginapi.Sdk
import java.util.zip.ZipFile
import javax.inject.Named

/**
 * Takes a class from the jar of [DirectCalls] as it is, where Robolectric would search for it and parse it first.
 * Robolectric finds this loader in `META-INF/services`.
 */
class PlatformClasses(
    private val config: InstrumentationConfiguration,
    @Named("runtimeSdk") sdk: Sdk,
    instrumentor: ClassInstrumentor,
) : SdkSandboxClassLoader(config, sdk, instrumentor) {
    private val jar = ZipFile(sdk.jarPath.toFile())

    override fun loadClass(name: String, resolve: Boolean): Class<*> = synchronized(getClassLoadingLock(name)) {
        findLoadedClass(name) ?: fromJar(name) ?: super.loadClass(name, resolve)
    }

    override fun isClassLoaded(name: String) = findLoadedClass(name) != null

    private fun fromJar(name: String): Class<*>? {
        val bytes = if (config.shouldAcquire(name)) jar.classFile(name) else null
        return bytes?.let { defineClass(name, it, 0, it.size) }
    }

    private companion object {
        init {
            registerAsParallelCapable()
        }
    }
}
