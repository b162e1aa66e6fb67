package dev.dshmobile.app.pairing

import dev.dshmobile.app.pairing.InvalidInvitation.Problem
import java.nio.charset.CharacterCodingException
import java.util.Base64
import java.util.zip.DataFormatException
import java.util.zip.Inflater

const val MAX_INVITATION_CHARS = 87_388

private const val MAX_JSON_BYTES = 65_536

// What mail, messengers and editors put into text: spaces of any kind, invisible characters, and the marks of a
// quoted line. No invitation has any of its own, but for the space in a certificate's first and last line.
private const val FILLER_CHARS = "\\s\\p{Z}\\p{Cf}\\u0085>|"
private val FILLER = Regex("[$FILLER_CHARS]+")
private val CERTIFICATE_EDGE = Regex("(-----(?:BEGIN|END))(CERTIFICATE-----)")

private val COMPACT = Regex("dshm1[$FILLER_CHARS]*+:([A-Za-z0-9_=$FILLER_CHARS-]*+)", RegexOption.IGNORE_CASE)
private val CURLY_QUOTE = Regex("[“”„«»]")
private val CAPITALISED = Regex("\"(\\w+\":|https?://|wss?://|sha256/)", RegexOption.IGNORE_CASE)
private val SPELLINGS =
    listOf("version", "baseUrl", "pairingToken", "pinSha256", "certificatePem", "expiresAt")
        .plus(listOf("relay", "url", "routeId", "accessId", "accessToken"))
        .associate { "\"${it.lowercase()}\":" to "\"$it\":" }

/**
 * The JSON inside what was scanned, opened or pasted, which is either that JSON or its compact form. It may be
 * wrapped into lines, quoted, capitalised, and have the rest of a letter around it.
 */
internal fun invitationJson(input: String): String {
    demand(input.length <= MAX_INVITATION_CHARS, Problem.TOO_LARGE)
    COMPACT.find(input)?.let { return unpack(it.groupValues[1].split(FILLER)) }
    val text = input.replace(FILLER, "")
    demand(text.isNotEmpty(), Problem.EMPTY)
    demand(text.startsWith("{") || text.contains("pairingToken", ignoreCase = true), Problem.NOT_AN_INVITATION)
    val json = "{${text.substringAfter('{', "").substringBeforeLast('}', "")}}"
    demand(json.toByteArray().size <= MAX_JSON_BYTES, Problem.TOO_LARGE)
    return json
        .replace(CURLY_QUOTE, "\"")
        .replace(CAPITALISED) { found -> found.value.lowercase().let { SPELLINGS[it] ?: it } }
        .replace(CERTIFICATE_EDGE, "$1 $2")
}

// Words may follow that look like more of it. Only the stream itself tells where it ends, which must be a word's end.
private fun unpack(words: List<String>): String {
    val text = words.joinToString("").substringBefore('=')
    val bytes = Base64.getUrlDecoder().decode(if (text.length % 4 == 1) text.dropLast(1) else text)
    val (json, streamBytes) = inflate(bytes)
    val stream = Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.copyOf(streamBytes))
    val wordEnds = words.runningFold(0) { end, word -> end + word.length }
    demand(text.startsWith(stream) && stream.length in wordEnds, Problem.DAMAGED)
    return utf8(json)
}

/** What the stream at the start of [bytes] holds, and how long that stream is. */
private fun inflate(bytes: ByteArray): Pair<ByteArray, Int> {
    val inflater = Inflater().apply { setInput(bytes) }
    try {
        val output = ByteArray(MAX_JSON_BYTES + 1)
        val size = inflater.inflate(output)
        demand(size <= MAX_JSON_BYTES, Problem.TOO_LARGE)
        demand(inflater.finished(), Problem.DAMAGED)
        return output.copyOf(size) to bytes.size - inflater.remaining
    } catch (_: DataFormatException) {
        throw InvalidInvitation(Problem.DAMAGED)
    } finally {
        inflater.end()
    }
}

private fun utf8(bytes: ByteArray): String = try {
    bytes.decodeToString(throwOnInvalidSequence = true)
} catch (_: CharacterCodingException) {
    throw InvalidInvitation(Problem.DAMAGED)
}

/**
 * A file's text, or null if it is binary. Windows PowerShell redirects output as UTF-16, and in Windows' own code
 * pages a no-break space is not UTF-8.
 */
internal fun textOf(bytes: ByteArray): String? = when {
    bytes.take(2).toSet() == setOf(0xFF.toByte(), 0xFE.toByte()) -> bytes.toString(Charsets.UTF_16)

    0 in bytes -> null

    else -> runCatching { bytes.decodeToString(throwOnInvalidSequence = true) }
        .getOrElse { bytes.toString(charset("windows-1252")) }
}
