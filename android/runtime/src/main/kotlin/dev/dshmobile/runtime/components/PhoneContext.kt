package dev.dshmobile.runtime.components

import android.app.ActivityThread
import android.app.LoadedApk
import android.content.Context
import android.content.ContextWrapper
import android.content.Intent
import android.content.IntentSender
import android.content.pm.PackageManager.PERMISSION_DENIED
import android.content.pm.PackageManager.PERMISSION_GRANTED
import android.os.Bundle
import dev.dshmobile.runtime.link.SystemLink
import dev.dshmobile.runtime.process.Binding
import org.robolectric.RuntimeEnvironment
import org.robolectric.annotation.Implementation
import org.robolectric.annotation.Implements
import org.robolectric.annotation.RealObject
import org.robolectric.shadows.ShadowContextImpl
import org.robolectric.util.ReflectionHelpers.getField
import org.robolectric.util.reflector.Reflector.reflector
import java.io.File

/** Takes the place of Robolectric's shadow, so that Android's own code brings services and broadcasts to [ManagerCalls]. */
@Implements(className = ShadowContextImpl.CLASS_NAME)
open class PhoneContext {
    @RealObject
    private lateinit var context: Context

    @Implementation
    fun checkPermission(permission: String, pid: Int, uid: Int): Int {
        val granted = Binding.done && SystemLink.call("has_permission", "permission" to permission) == true
        return if (granted) PERMISSION_GRANTED else PERMISSION_DENIED
    }

    @Implementation
    fun getClassLoader(): ClassLoader = Binding.classes

    @Implementation
    fun startIntentSender(sender: IntentSender, fillIn: Intent?, mask: Int, values: Int, flags: Int, options: Bundle?) =
        sender.sendIntent(context, 0, fillIn, null, null)

    @Implementation
    fun getExternalFilesDirs(type: String?): Array<File> = arrayOf(external("files/${type.orEmpty()}"))

    @Implementation
    fun getExternalCacheDirs(): Array<File> = arrayOf(external("cache"))

    /** In the data directory, since it lasts as long as that does. */
    private fun external(path: String) = File(context.dataDir, "external/$path").apply { mkdirs() }
}

/** Each activity and service has a context of its own, which knows the receivers and connections made through it. */
fun contextFor(component: Context): Context {
    val statics = reflector(ShadowContextImpl.ContextImplReflector::class.java)
    val context = statics.createAppContext(ActivityThread.currentActivityThread(), loadedApk)
    reflector(ShadowContextImpl.ContextImplReflector::class.java, context).setOuterContext(component)
    return context
}

/** Android ends what a component has left registered or bound, and logs the leak. */
fun ContextWrapper.releaseContext(kind: String) = loadedApk.removeContextRegistrations(this, javaClass.name, kind)

val loadedApk: LoadedApk get() = getField(RuntimeEnvironment.getApplication().baseContext, "mPackageInfo")
