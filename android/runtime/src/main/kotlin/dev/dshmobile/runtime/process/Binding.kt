package dev.dshmobile.runtime.process

import android.app.ActivityThread
import android.app.AppComponentFactory
import android.content.Context
import android.util.Log
import dev.dshmobile.runtime.components.Providers
import dev.dshmobile.runtime.components.loadedApk
import dev.dshmobile.runtime.components.restoreSwitches
import dev.dshmobile.runtime.link.objects
import dev.dshmobile.runtime.link.restorePendingIntent
import dev.dshmobile.runtime.link.stringOrNull
import dev.dshmobile.runtime.link.strings
import dev.dshmobile.runtime.network.Trust
import dev.dshmobile.runtime.time.PhoneSystemClock
import org.json.JSONObject
import org.robolectric.RuntimeEnvironment
import org.robolectric.util.ReflectionHelpers.ClassParameter
import org.robolectric.util.ReflectionHelpers.callInstanceMethod
import org.robolectric.util.ReflectionHelpers.setField
import java.io.File

/** Turns a spare into the app's process. */
object Binding {
    @Volatile
    var done = false
        private set

    @Volatile
    var classes: ClassLoader = javaClass.classLoader
        private set

    @Volatile
    var factory = AppComponentFactory()
        private set

    inline fun <reified T> appClass(name: String): Class<out T> = classes.loadClass(name).asSubclass(T::class.java)

    fun bind(arguments: JSONObject) {
        val context = RuntimeEnvironment.getApplication().baseContext
        Thread.setDefaultUncaughtExceptionHandler(Crash)
        classes = AppClasses(arguments.getJSONArray("code").strings(), arguments.getString("apk"))
        listOf(context, loadedApk).forEach { setField(it, "mClassLoader", classes) }
        Thread.currentThread().contextClassLoader = classes
        PhoneSystemClock.setSinceBoot(arguments.getLong("since_boot_ms"))
        moveData(context, File(arguments.getString("data_directory")))
        followTargetSdk(context, arguments.getInt("target_sdk"))
        Trust.follow(context, File(arguments.getString("system_authorities")))
        restoreSwitches(context, arguments.getJSONObject("switches"))
        arguments.getJSONArray("pending_intents").objects().forEach(::restorePendingIntent)
        done = true
        arguments.stringOrNull("factory")?.let(::useFactory)
        arguments.stringOrNull("application")?.let { createApplication(context, it) }
        arguments.getJSONArray("providers").strings().forEach(Providers::install)
        RuntimeEnvironment.getApplication().onCreate()
    }

    /** Robolectric's own directory is a new one in every process. */
    private fun moveData(context: Context, directory: File) {
        context.applicationInfo.dataDir = directory.path
        context.applicationInfo.credentialProtectedDataDir = directory.path
        setField(loadedApk, "mDataDirFile", directory)
        setField(loadedApk, "mCredentialProtectedDataDirFile", directory)
        setField(loadedApk, "mDeviceProtectedDataDirFile", directory.resolve("device_protected").apply { mkdir() })
        listOf("mFilesDir", "mCacheDir", "mCodeCacheDir", "mPreferencesDir", "mDatabasesDir", "mNoBackupFilesDir")
            .forEach { setField(context, it, null) }
    }

    /** Android goes on without one whose class is missing. */
    private fun useFactory(className: String) = try {
        factory = appClass<AppComponentFactory>(className).getConstructor().newInstance()
    } catch (error: ClassNotFoundException) {
        Log.e("LoadedApk", "Unable to instantiate appComponentFactory", error)
    }

    private fun createApplication(context: Context, className: String) {
        val application = factory.instantiateApplication(classes, className)
        callInstanceMethod<Any?>(application, "attach", ClassParameter.from(Context::class.java, context))
        RuntimeEnvironment.application = application
        setField(context, "mOuterContext", application)
        setField(loadedApk, "mApplication", application)
        setField(ActivityThread.currentActivityThread(), "mInitialApplication", application)
    }
}
