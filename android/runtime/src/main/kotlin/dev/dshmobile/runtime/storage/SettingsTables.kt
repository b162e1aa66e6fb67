package dev.dshmobile.runtime.storage

import android.content.ContentResolver
import android.content.Context
import android.net.Uri
import android.os.Handler
import android.os.Looper
import android.provider.Settings
import dev.dshmobile.runtime.link.SystemLink
import dev.dshmobile.runtime.link.json
import dev.dshmobile.runtime.link.stringOrNull
import dev.dshmobile.runtime.process.Binding
import org.json.JSONObject
import org.robolectric.RuntimeEnvironment
import org.robolectric.annotation.Implementation
import org.robolectric.annotation.Implements
import org.robolectric.annotation.RealObject
import org.robolectric.util.ReflectionHelpers.getField

/** A copy of the system's `Settings.Global`, `Secure` and `System`, which the framework reads very often. */
object SettingsTables {
    /** By table and name, as in `global/airplane_mode_on`. */
    @Volatile
    var values: JSONObject = json()
        private set

    fun change(now: JSONObject) {
        val before = values.also { values = now }
        if (!Binding.done) return
        val names = (before.keys().asSequence() + now.keys().asSequence()).toSet()
        val resolver = RuntimeEnvironment.getApplication().contentResolver
        for (name in names.filter { before.opt(it) != now.opt(it) }) {
            Handler(Looper.getMainLooper()).post { resolver.notifyChange(Uri.parse("content://settings/$name"), null) }
        }
    }
}

@Implements(className = "android.provider.Settings\$NameValueCache")
class PhoneSettingsTable {
    @RealObject
    private lateinit var cache: Any

    private val table get() = getField<Uri>(cache, "mUri").lastPathSegment

    @Implementation
    fun getStringForUser(resolver: ContentResolver?, name: String?, user: Int): String? =
        SettingsTables.values.stringOrNull("$table/$name")

    @Implementation
    fun putStringForUser(
        resolver: ContentResolver?,
        name: String,
        value: String?,
        tag: String?,
        default: Boolean,
        user: Int,
        restorable: Boolean,
    ): Boolean =
        Binding.done && SystemLink.call("put_setting", "table" to table, "name" to name, "value" to value) == null
}

@Implements(Settings.System::class)
object PhoneSystemSettings {
    @JvmStatic
    @Implementation
    fun canWrite(context: Context): Boolean =
        SystemLink.call("has_permission", "permission" to android.Manifest.permission.WRITE_SETTINGS) == true
}
