package dev.dshmobile.app.transport

import okio.ByteString.Companion.toByteString
import java.io.IOException
import java.io.InputStream
import java.net.Socket
import java.net.SocketTimeoutException
import kotlin.concurrent.thread

private const val NANOS_PER_MS = 1_000_000

/** Copies one connection of the HTTP client to and from one WebSocket. Either side ending ends both. */
internal class RelayStream(private val client: Socket, private val relay: RelaySocket) {
    private val liveness = Liveness({ System.nanoTime() / NANOS_PER_MS })

    fun run() {
        client.tcpNoDelay = true
        relay.onPong = liveness::pongReceived
        val downstream = thread(name = "dsh-tunnel-down", isDaemon = true, block = ::copyDown)
        try {
            relay.use { copyUp() }
        } finally {
            // What the relay sent before it went must reach the client before its socket closes.
            downstream.join(PONG_DEADLINE_MS)
        }
    }

    // Each read is one message. Sending blocks, so nothing queues beyond the socket's small buffer.
    private fun copyUp() {
        val input = client.getInputStream()
        val buffer = ByteArray(RELAY_MESSAGE_BYTES)
        while (liveness.patienceMs > 0) {
            val count = readUntilNextDuty(input, buffer)
            if (count < 0) return
            if (count > 0) {
                relay.send(buffer.toByteString(0, count), liveness.patienceMs)
                liveness.dataSent()
            }
            liveness.duePing()?.let { relay.ping(it, liveness.patienceMs) }
        }
    }

    private fun readUntilNextDuty(input: InputStream, buffer: ByteArray): Int = try {
        client.soTimeout = liveness.restMs.coerceAtLeast(1).toInt()
        input.read(buffer)
    } catch (_: SocketTimeoutException) {
        0
    }

    private fun copyDown() {
        try {
            while (true) {
                relay.receive().write(client.getOutputStream())
                liveness.dataReceived()
            }
        } catch (_: IOException) {
            relay.close()
            // Output first: closing with unread input is a reset, which would discard a reply that has arrived.
            runCatching { client.apply { shutdownOutput() }.shutdownInput() }
        }
    }
}
