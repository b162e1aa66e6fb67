@file:OptIn(ExperimentalSerializationApi::class)

package dev.dshmobile.app.api

import kotlinx.serialization.DeserializationStrategy
import kotlinx.serialization.ExperimentalSerializationApi
import kotlinx.serialization.descriptors.PrimitiveKind
import kotlinx.serialization.descriptors.SerialDescriptor
import kotlinx.serialization.descriptors.StructureKind
import kotlinx.serialization.json.Json
import kotlinx.serialization.json.JsonArray
import kotlinx.serialization.json.JsonElement
import kotlinx.serialization.json.JsonNull
import kotlinx.serialization.json.JsonObject
import kotlinx.serialization.json.JsonPrimitive

const val MAX_JSON_DEPTH = 32

private val NULLABLE_KEYS = setOf("model", "nextCursor", "supportsImages")

val WireJson =
    Json {
        ignoreUnknownKeys = true
        decodeEnumsCaseInsensitive = true
    }

/** Decodes what a computer sent. Unknown keys pass; anything else off the protocol is an [IllegalArgumentException]. */
fun <T> decodeStrictly(strategy: DeserializationStrategy<T>, text: String): T {
    require(jsonDepth(text) <= MAX_JSON_DEPTH) { "nested too deeply" }
    val tree = WireJson.parseToJsonElement(text)
    checkShape(tree, strategy.descriptor)
    return WireJson.decodeFromJsonElement(strategy, tree)
}

/** Counted before parsing, because the parser recurses. */
fun jsonDepth(text: String): Int {
    var depth = 0
    var deepest = 0
    var inString = false
    var escaped = false
    for (char in text) {
        when {
            escaped -> escaped = false
            char == '"' -> inString = !inString
            inString -> escaped = char == '\\'
            char == '{' || char == '[' -> deepest = maxOf(deepest, ++depth)
            char == '}' || char == ']' -> depth--
        }
    }
    return deepest
}

internal fun <T> requireDistinct(items: List<T>, id: (T) -> String) = require(items.distinctBy(id).size == items.size) {
    "a repeated id"
}

// The library would take "5" or 5e0 for a number, and null for any optional field.
private fun checkShape(value: JsonElement, shape: SerialDescriptor) {
    when (shape.kind) {
        StructureKind.CLASS -> checkFields(requireNotNull(value as? JsonObject) { "not an object" }, shape)
        StructureKind.LIST -> checkItems(requireNotNull(value as? JsonArray) { "not a list" }, shape)
        PrimitiveKind.INT, PrimitiveKind.LONG -> requireNotNull(literal(value)?.toLongOrNull()) { "not an integer" }
        PrimitiveKind.BOOLEAN -> requireNotNull(literal(value)?.toBooleanStrictOrNull()) { "not a boolean" }
        else -> require(value is JsonPrimitive && value.isString) { "not a string" }
    }
}

private fun checkItems(items: JsonArray, shape: SerialDescriptor) = items.forEach {
    checkShape(it, shape.getElementDescriptor(0))
}

private fun checkFields(fields: JsonObject, shape: SerialDescriptor) {
    for (index in 0 until shape.elementsCount) {
        val key = shape.getElementName(index)
        val value = fields[key] ?: continue
        if (value !is JsonNull || key !in NULLABLE_KEYS) checkShape(value, shape.getElementDescriptor(index))
    }
}

private fun literal(value: JsonElement): String? = (value as? JsonPrimitive)?.takeUnless { it.isString }?.content
