package dev.dshmobile.runtime.link

import android.content.ClipData
import android.content.Intent
import android.net.Uri
import org.json.JSONObject
import org.robolectric.RuntimeEnvironment

/** The system reads `extras`; `parcel` brings them back with their exact types, perhaps to another process. */
fun Intent.toJson(): JSONObject = json(
    "action" to action,
    "package" to (component?.packageName ?: `package`),
    "component" to component?.className,
    "data" to dataString,
    "type" to type,
    "flags" to flags,
    "categories" to categories.orEmpty().sorted(),
    "clip" to clipData?.run { List(itemCount, ::getItemAt).mapNotNull { it.uri?.toString() } }.orEmpty(),
    "extras" to (extras?.readable() ?: json()),
    "parcel" to extras?.flatten(),
)

fun JSONObject.toIntent(): Intent = Intent(stringOrNull("action")).also { intent ->
    val app = stringOrNull("package")
    when (val component = stringOrNull("component")) {
        null -> intent.setPackage(app)
        else -> intent.setClassName(app ?: RuntimeEnvironment.getApplication().packageName, component)
    }
    intent.setDataAndType(stringOrNull("data")?.let(Uri::parse), stringOrNull("type"))
    intent.flags = getInt("flags")
    getJSONArray("categories").strings().forEach(intent::addCategory)
    intent.clipData = clipOf(getJSONArray("clip").strings().map(Uri::parse))
    val extras =
        stringOrNull("parcel")?.let(::unflatten) ?: getJSONObject("extras").toBundle(getJSONObject("extra_types"))
    if (!extras.isEmpty) intent.replaceExtras(extras)
}

private fun clipOf(uris: List<Uri>): ClipData? = uris.firstOrNull()?.let { first ->
    ClipData.newRawUri(null, first).apply { uris.drop(1).forEach { addItem(ClipData.Item(it)) } }
}
