package dev.dshmobile.runtime.link

import org.json.JSONArray
import org.json.JSONObject

fun json(vararg fields: Pair<String, Any?>): JSONObject =
    JSONObject().apply { fields.forEach { (name, value) -> put(name, JSONObject.wrap(value)) } }

fun JSONObject.stringOrNull(name: String): String? = if (isNull(name)) null else getString(name)

fun JSONArray.items(): List<Any> = List(length(), ::get)

fun JSONArray.objects(): List<JSONObject> = List(length(), ::getJSONObject)

fun JSONArray.strings(): List<String> = List(length(), ::getString)
