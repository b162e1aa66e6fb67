package dev.dshmobile.runtime.link

import android.content.IntentFilter
import android.os.PatternMatcher
import org.json.JSONObject

private val PATTERN_KINDS = listOf("", "Prefix", "Pattern", "AdvancedPattern", "Suffix")

fun IntentFilter.toJson(): JSONObject = json(
    "actions" to List(countActions(), ::getAction),
    "categories" to List(countCategories(), ::getCategory),
    "types" to List(countDataTypes(), ::getDataType).map { if ('/' in it) it else "$it/*" },
    "schemes" to List(countDataSchemes(), ::getDataScheme),
    "authorities" to List(countDataAuthorities(), ::getDataAuthority).map { listOf(it.host, it.port) },
    "paths" to List(countDataPaths(), ::getDataPath).map(::pattern),
    "scheme_specific_parts" to List(countDataSchemeSpecificParts(), ::getDataSchemeSpecificPart).map(::pattern),
    "priority" to priority,
)

private fun pattern(matcher: PatternMatcher) = json("kind" to PATTERN_KINDS[matcher.type], "text" to matcher.path)
