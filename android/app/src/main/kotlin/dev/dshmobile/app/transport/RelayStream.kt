package dev.dshmobile.app.transport

import dev.dshmobile.app.api.decodeStrictly
import kotlinx.serialization.Serializable
import okhttp3.OkHttpClient
import okhttp3.Request
import okhttp3.Response
import okhttp3.WebSocket
import okhttp3.WebSocketListener
import okio.ByteString
import okio.ByteString.Companion.toByteString
import java.io.Closeable
import java.io.IOException
import java.net.Socket
import java.util.concurrent.CompletableFuture
import java.util.concurrent.TimeUnit.SECONDS
import java.util.concurrent.TimeoutException

private const val MESSAGE_BYTES = 32_768
private const val MAX_QUEUED_BYTES = 64 * 1024
private const val QUEUE_CHECK_MS = 1L

@Serializable
private data class Greeting(val type: String, val version: Int)

/** One connection of the HTTP client, copied to and from one WebSocket. Either side ending ends both. */
internal class RelayStream(private val client: Socket) :
    WebSocketListener(),
    Closeable {
    private val opened = CompletableFuture<RelayRefusal?>()
    private lateinit var relay: WebSocket

    @Volatile
    private var ended = false

    /** Gives null once the computer has joined. */
    fun open(http: OkHttpClient, upgrade: Request, timeoutSeconds: Long): RelayRefusal? {
        relay = http.newWebSocket(upgrade, this)
        return try {
            opened.get(timeoutSeconds, SECONDS)
        } catch (_: TimeoutException) {
            RelayRefusal.UNREACHABLE
        }
    }

    /** Sends each read as one message until the client closes. */
    fun forward() {
        client.tcpNoDelay = true
        val input = client.getInputStream()
        val buffer = ByteArray(MESSAGE_BYTES)
        while (true) {
            val count = input.read(buffer)
            if (count < 0 || !relay.send(buffer.toByteString(0, count))) return
            // OkHttp would queue a whole upload, and has no signal for a drained queue.
            while (relay.queueSize() > MAX_QUEUED_BYTES && !ended) Thread.sleep(QUEUE_CHECK_MS)
        }
    }

    // A client that has closed wants nothing delivered, and a closing handshake would hang on a dead network.
    override fun close() {
        if (::relay.isInitialized) relay.cancel()
    }

    override fun onMessage(webSocket: WebSocket, bytes: ByteString) {
        when {
            bytes.size !in 1..MESSAGE_BYTES -> webSocket.cancel()
            opened.isDone -> deliver(webSocket, bytes)
            isReady(bytes) -> opened.complete(null)
            else -> webSocket.cancel()
        }
    }

    override fun onMessage(webSocket: WebSocket, text: String) = webSocket.cancel()

    override fun onClosing(webSocket: WebSocket, code: Int, reason: String) = end(RelayRefusal.UNREACHABLE)

    override fun onFailure(webSocket: WebSocket, t: Throwable, response: Response?) =
        end(RelayRefusal.ofUpgrade(t, response?.code))

    private fun deliver(webSocket: WebSocket, bytes: ByteString) {
        try {
            bytes.write(client.getOutputStream())
        } catch (_: IOException) {
            webSocket.cancel()
        }
    }

    private fun end(refusal: RelayRefusal) {
        ended = true
        if (opened.complete(refusal) || opened.get() != null) return
        try {
            // Not close(): with unread input that is a reset, which would discard a reply that has already arrived.
            client.shutdownOutput()
            client.shutdownInput()
        } catch (_: IOException) {
            // The client closed first.
        }
    }

    private fun isReady(bytes: ByteString) =
        runCatching { decodeStrictly(Greeting.serializer(), bytes.utf8()) }.getOrNull() == Greeting("ready", 1)
}
