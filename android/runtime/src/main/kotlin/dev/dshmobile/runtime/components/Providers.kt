package dev.dshmobile.runtime.components

import android.content.ComponentName
import android.content.pm.PackageManager
import dev.dshmobile.runtime.process.Binding
import org.robolectric.RuntimeEnvironment
import org.robolectric.shadows.ShadowContentResolver

/** An app's content providers, which start with its process and before its `Application.onCreate`. */
object Providers {
    fun install(name: String) {
        val application = RuntimeEnvironment.getApplication()
        val component = ComponentName(application, name)
        val declared = application.packageManager.getProviderInfo(component, PackageManager.GET_META_DATA)
        val provider = Binding.factory.instantiateProvider(Binding.classes, name)
        provider.attachInfo(application, declared)
        declared.authority.split(";").forEach { ShadowContentResolver.registerProviderInternal(it, provider) }
    }
}
