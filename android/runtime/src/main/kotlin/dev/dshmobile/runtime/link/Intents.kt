package dev.dshmobile.runtime.link

import android.content.ClipData
import android.content.Intent
import android.net.Uri
import android.os.Bundle
import android.os.Parcel
import org.json.JSONArray
import org.json.JSONObject
import org.robolectric.RuntimeEnvironment
import java.util.Base64

/** The system reads `extras`; `parcel` brings them back with their exact types, perhaps to another process. */
fun Intent.toJson(): JSONObject = json(
    "action" to action,
    "component" to component?.className,
    "data" to dataString,
    "type" to type,
    "flags" to flags,
    "categories" to categories.orEmpty().sorted(),
    "extras" to (extras?.readable() ?: json()),
    "parcel" to extras?.flatten(),
)

fun JSONObject.toIntent(): Intent = Intent(stringOrNull("action")).also { intent ->
    stringOrNull("component")?.let { intent.setClassName(RuntimeEnvironment.getApplication(), it) }
    intent.setDataAndType(stringOrNull("data")?.let(Uri::parse), stringOrNull("type"))
    intent.flags = getInt("flags")
    getJSONArray("categories").strings().forEach(intent::addCategory)
    intent.clipData = clipOf(getJSONArray("clip").strings().map(Uri::parse))
    val extras = stringOrNull("parcel")?.let(::unflatten) ?: getJSONObject("extras").toBundle()
    if (!extras.isEmpty) intent.putExtras(extras)
}

fun Bundle.flatten(): String = withParcel { parcel ->
    parcel.writeBundle(this)
    Base64.getEncoder().encodeToString(parcel.marshall())
}

fun unflatten(text: String): Bundle = withParcel { parcel ->
    val bytes = Base64.getDecoder().decode(text)
    parcel.unmarshall(bytes, 0, bytes.size)
    parcel.setDataPosition(0)
    checkNotNull(parcel.readBundle(RuntimeEnvironment.getApplication().classLoader))
}

private fun <T> withParcel(use: (Parcel) -> T): T = Parcel.obtain().let { parcel ->
    use(parcel).also { parcel.recycle() }
}

private fun clipOf(uris: List<Uri>): ClipData? = uris.firstOrNull()?.let { first ->
    ClipData.newRawUri(null, first).apply { uris.drop(1).forEach { addItem(ClipData.Item(it)) } }
}

@Suppress("DEPRECATION")
private fun Bundle.readable(): JSONObject = json(*keySet().map { it to get(it) }.toTypedArray())

private fun JSONObject.toBundle(): Bundle = Bundle().also { bundle ->
    for (name in keys()) {
        when (val value = get(name)) {
            is Boolean -> bundle.putBoolean(name, value)
            is Int -> bundle.putInt(name, value)
            is JSONArray -> bundle.putArray(name, value)
            else -> bundle.putString(name, value.toString())
        }
    }
}

private fun Bundle.putArray(name: String, array: JSONArray) = if (array.opt(0) is Int) {
    putIntArray(name, IntArray(array.length(), array::getInt))
} else {
    putStringArray(name, array.strings().toTypedArray())
}
