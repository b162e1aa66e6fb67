package dev.dshmobile.app.pairing

import dev.dshmobile.app.pairing.InvalidInvitation.Problem
import java.nio.charset.CharacterCodingException
import java.util.Base64
import java.util.zip.DataFormatException
import java.util.zip.Inflater

const val MAX_INVITATION_CHARS = 87_388

private const val MAX_JSON_BYTES = 65_536
private const val COMPACT_PREFIX = "dshm1:"

// A byte order mark, and the invisible characters that messengers put around copied text.
private const val INVISIBLE = "\uFEFF\u200B\u200E\u200F\u2060"

/** The JSON inside what was scanned, opened or pasted, which is either that JSON or its compact form. */
internal fun invitationJson(input: String): String {
    val text = input.trim { it.isWhitespace() || it in INVISIBLE }
    demand(text.isNotEmpty(), Problem.EMPTY)
    demand(text.length <= MAX_INVITATION_CHARS, Problem.TOO_LARGE)
    if (text.startsWith(COMPACT_PREFIX)) return utf8(inflate(base64Url(text.removePrefix(COMPACT_PREFIX))))
    demand(text.startsWith("{"), Problem.NOT_AN_INVITATION)
    demand(text.toByteArray().size <= MAX_JSON_BYTES, Problem.TOO_LARGE)
    return text
}

// The decoder lets padding and stray trailing bits through; encoding again shows them.
private fun base64Url(text: String): ByteArray {
    val bytes = runCatching {
        Base64.getUrlDecoder().decode(text)
    }.getOrElse { throw InvalidInvitation(Problem.DAMAGED) }
    demand(Base64.getUrlEncoder().withoutPadding().encodeToString(bytes) == text, Problem.DAMAGED)
    return bytes
}

private fun inflate(compressed: ByteArray): ByteArray {
    val inflater = Inflater().apply { setInput(compressed) }
    try {
        val output = ByteArray(MAX_JSON_BYTES + 1)
        val size = inflater.inflate(output)
        demand(size <= MAX_JSON_BYTES, Problem.TOO_LARGE)
        demand(inflater.finished() && inflater.remaining == 0, Problem.DAMAGED)
        return output.copyOf(size)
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

/** A file's text, or null if it is binary. Windows PowerShell redirects output as UTF-16. */
internal fun textOf(bytes: ByteArray): String? =
    if (bytes.size >= 2 && bytes[0] == 0xFF.toByte() && bytes[1] == 0xFE.toByte()) {
        bytes.toString(Charsets.UTF_16)
    } else {
        runCatching { bytes.decodeToString(throwOnInvalidSequence = true) }.getOrNull()
    }
