package dev.dshmobile.app.transport

import okio.ByteString
import okio.ByteString.Companion.toByteString
import kotlin.random.Random

const val PONG_DEADLINE_MS = 10_000L
const val IDLE_PING_MS = 15_000L
const val PING_GAP_MS = 1_000L

private const val PING_BYTES = 16

/**
 * Notices a relay stream that has gone silent without a reset. A ping follows the data, so a pong that echoes it proves
 * that the relay has read that data.
 */
internal class Liveness(private val elapsedMs: () -> Long, private val random: Random = Random) {
    private class Ping(val payload: ByteString, val deadlineMs: Long)

    private var outstanding: Ping? = null
    private var unprovenSinceMs: Long? = null
    private var heardAtMs = elapsedMs()
    private var pingedAtMs = heardAtMs - PING_GAP_MS

    /** How long the relay still has to prove itself. Zero or less means that the stream is dead. */
    @get:Synchronized
    val patienceMs: Long get() = outstanding?.let { it.deadlineMs - elapsedMs() } ?: PONG_DEADLINE_MS

    /** How long nothing needs doing. A pong can make a ping due at any moment, so that wait is short. */
    @get:Synchronized
    val restMs: Long get() = if (outstanding == null) nextPingMs - elapsedMs() else minOf(patienceMs, PING_GAP_MS / 4)

    private val nextPingMs get() = if (unprovenSinceMs == null) heardAtMs + IDLE_PING_MS else pingedAtMs + PING_GAP_MS

    @Synchronized
    fun dataSent() {
        unprovenSinceMs = unprovenSinceMs ?: elapsedMs()
    }

    /** A stream that is downloading is not idle, and a pong would queue behind the download. */
    @Synchronized
    fun dataReceived() {
        heardAtMs = elapsedMs()
    }

    @Synchronized
    fun pongReceived(payload: ByteString) {
        if (payload != outstanding?.payload) return
        outstanding = null
        heardAtMs = elapsedMs()
    }

    /** The payload of a ping that must be sent now, if one is due. */
    @Synchronized
    fun duePing(): ByteString? {
        if (outstanding != null || elapsedMs() < nextPingMs) return null
        pingedAtMs = elapsedMs()
        val ping = Ping(random.nextBytes(PING_BYTES).toByteString(), (unprovenSinceMs ?: pingedAtMs) + PONG_DEADLINE_MS)
        outstanding = ping
        unprovenSinceMs = null
        return ping.payload
    }
}
