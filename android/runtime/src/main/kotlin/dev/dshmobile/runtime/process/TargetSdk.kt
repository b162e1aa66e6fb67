package dev.dshmobile.runtime.process

import android.compat.Compatibility
import android.content.Context
import android.os.Build
import org.robolectric.Shadows.shadowOf
import java.net.JarURLConnection

private const val CONFIGS = "_compat_config.xml"
private val CHANGE = Regex("""enable(After|Since)TargetSdk="(\d+)"[^>]*? id="(\d+)"""")

/** Android keeps its old behaviour for an app that targets an old version. A spare starts out targeting the newest. */
fun followTargetSdk(context: Context, target: Int) {
    if (target >= Build.VERSION.SDK_INT) return
    context.applicationInfo.targetSdkVersion = target
    shadowOf(context.packageManager).getInternalMutablePackageInfo(context.packageName).applicationInfo
        ?.targetSdkVersion = target
    val withheld = changesAfter(target)
    Compatibility.setBehaviorChangeDelegate(
        object : Compatibility.BehaviorChangeDelegate {
            override fun isChangeEnabled(change: Long) = change !in withheld
        },
    )
}

/** From the lists that Android's build leaves beside its classes. */
private fun changesAfter(target: Int): Set<Long> {
    val jar = (
        ClassLoader.getSystemResource(
            "android/app/Activity$CONFIGS",
        ).openConnection() as JarURLConnection
        ).jarFile
    return jar.entries().asSequence().filter { it.name.endsWith(CONFIGS) }
        .flatMap { CHANGE.findAll(jar.getInputStream(it).reader().readText()) }
        .map { it.destructured }
        .filter { (from, level) -> target < level.toInt() + if (from == "After") 1 else 0 }
        .mapTo(HashSet()) { (_, _, id) -> id.toLong() }
}
