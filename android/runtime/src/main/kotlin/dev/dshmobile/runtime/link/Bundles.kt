package dev.dshmobile.runtime.link

import android.content.ComponentName
import android.net.Uri
import android.os.Bundle
import android.os.Parcel
import android.os.TransactionTooLargeException
import dev.dshmobile.runtime.process.notModelled
import org.json.JSONArray
import org.json.JSONObject
import org.robolectric.RuntimeEnvironment
import java.util.Base64
import java.util.UUID
import java.util.concurrent.ConcurrentHashMap

private const val KEPT = "kept:"

// A process has a megabyte less two pages for calls that come in (ProcessState.cpp), and one-way calls get half of it.
private const val ONE_WAY_BYTES = (1024 * 1024 - 2 * 4096) / 2

/** A parcel that holds a binder cannot become bytes, so it stays here and only its name travels. */
private val kept = ConcurrentHashMap<String, Parcel>()

fun Bundle.flatten(): String {
    val parcel = Parcel.obtain().also { it.writeBundle(this) }
    val bytes = runCatching(parcel::marshall).getOrElse {
        return "$KEPT${UUID.randomUUID()}".also { kept[it] = parcel }
    }
    parcel.recycle()
    return Base64.getEncoder().encodeToString(bytes)
}

/** Throws as Android does when the app hands this to the system. */
fun Bundle.requireFitsOneWayCall() {
    val parcel = Parcel.obtain().also { it.writeBundle(this) }
    val size = parcel.dataSize()
    parcel.recycle()
    if (size > ONE_WAY_BYTES) throw RuntimeException(TransactionTooLargeException("data parcel size $size bytes"))
}

fun unflatten(text: String): Bundle {
    val parcel = if (text.startsWith(KEPT)) {
        kept[text] ?: throw notModelled("passing a binder from one process to another")
    } else {
        Parcel.obtain().apply { Base64.getDecoder().decode(text).let { unmarshall(it, 0, it.size) } }
    }
    return synchronized(parcel) {
        parcel.setDataPosition(0)
        checkNotNull(parcel.readBundle(RuntimeEnvironment.getApplication().classLoader))
    }
}

/** The plain values. Another app's classes may be among the rest. */
@Suppress("DEPRECATION")
internal fun Bundle.readable(): JSONObject {
    val plain = { value: Any? ->
        value is String || value is Boolean || value is Int ||
            (value is Array<*> && value.isArrayOf<String>())
    }
    return json(*keySet().map { it to runCatching { get(it) }.getOrNull().takeIf(plain) }.toTypedArray())
}

/** Extras that the system or the shell made. `types` names those that JSON does not tell. */
internal fun JSONObject.toBundle(types: JSONObject): Bundle = Bundle().also { bundle ->
    for (name in keys()) {
        val type = types.optString(name)
        when (val value = get(name)) {
            JSONObject.NULL -> bundle.putString(name, null)
            is JSONArray -> bundle.putObject(name, several(value, type))
            else -> bundle.putObject(name, single(value, type))
        }
    }
}

private fun single(value: Any, type: String): Any? = when (type) {
    "long" -> (value as Number).toLong()
    "float" -> "$value".toFloat()
    "double" -> "$value".toDouble()
    "uri" -> Uri.parse("$value")
    "component" -> ComponentName.unflattenFromString("$value")
    else -> value
}

private fun several(values: JSONArray, type: String): Any {
    val items = values.items().map { single(it, type.substringBefore(' ')) }
    if (type.endsWith(" list")) return ArrayList(items)
    return when (items.firstOrNull()) {
        is Int -> items.filterIsInstance<Int>().toIntArray()
        is Long -> items.filterIsInstance<Long>().toLongArray()
        is Float -> items.filterIsInstance<Float>().toFloatArray()
        is Double -> items.filterIsInstance<Double>().toDoubleArray()
        else -> items.filterIsInstance<String>().toTypedArray()
    }
}
