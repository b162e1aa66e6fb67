package dev.dshmobile.app.transport

import dev.dshmobile.app.diagnostics.ConnectionLog
import okhttp3.Authenticator
import okhttp3.OkHttpClient
import okhttp3.Request
import okio.buffer
import okio.source
import java.io.Closeable
import java.io.IOException
import java.net.InetAddress
import java.net.InetSocketAddress
import java.net.Proxy
import java.net.ServerSocket
import java.net.Socket
import java.util.UUID
import java.util.concurrent.ConcurrentHashMap
import java.util.concurrent.Semaphore
import java.util.concurrent.TimeUnit.SECONDS
import kotlin.concurrent.thread

private const val MAX_STREAMS = 8

// The relay lets a route have four streams opening at once, and other phones may share it.
private const val MAX_OPENING = 3
private const val READY_SECONDS = 10L
private const val PING_SECONDS = 10L
private const val CONNECT_HEAD_MS = 5_000
private const val MAX_HEAD_LINES = 16
private const val MAX_HEAD_LINE_BYTES = 1024L

/**
 * A CONNECT proxy on loopback that carries each connection over one WebSocket to the relay. The HTTP client speaks TLS
 * with the computer through it, so the relay copies bytes it cannot read.
 */
internal class RelayTunnel(private val route: RelayRoute, private val log: ConnectionLog) : Closeable {
    // Any app on the phone can reach a loopback port.
    private val password = "Bearer ${UUID.randomUUID()}"
    private val streams = Semaphore(MAX_STREAMS, true)
    private val opening = Semaphore(MAX_OPENING, true)
    private val open = ConcurrentHashMap.newKeySet<Closeable>()
    private val relayClient by lazy {
        OkHttpClient
            .Builder()
            .socketFactory(ShallowSockets)
            .followRedirects(false)
            .pingInterval(PING_SECONDS, SECONDS)
            .writeTimeout(0, SECONDS)
            .build()
    }

    val authenticator =
        Authenticator { _, challenge ->
            challenge.request
                .takeIf { it.header("Proxy-Authorization") == null }
                ?.newBuilder()
                ?.header("Proxy-Authorization", password)
                ?.build()
        }

    fun listen(): Proxy {
        val listener = ServerSocket().also(open::add)
        listener.receiveBufferSize = SOCKET_BUFFER_BYTES
        listener.bind(InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0))
        untilClosed(listener) {
            while (true) listener.accept().let { client -> untilClosed(client) { serve(client) } }
        }
        return Proxy(Proxy.Type.HTTP, listener.localSocketAddress)
    }

    override fun close() = open.forEach(Closeable::close)

    private fun untilClosed(socket: Closeable, work: () -> Unit) {
        open.add(socket)
        thread(name = "dsh-tunnel", isDaemon = true) {
            try {
                socket.use { work() }
            } catch (_: IOException) {
                // The HTTP client sees the closed socket and reports it.
            } finally {
                open.remove(socket)
            }
        }
    }

    private fun serve(client: Socket) {
        if (!isOurs(client)) return client.reply(403)
        if (!streams.tryAcquire(READY_SECONDS, SECONDS)) return client.reply(RelayRefusal.BUSY.status)
        try {
            RelayStream(client).use { stream ->
                val refusal = open(stream)
                log.event("relay-open", refusal?.code ?: "ok")
                client.reply(refusal?.status ?: 200)
                if (refusal == null) stream.forward()
            }
        } finally {
            streams.release()
        }
    }

    private fun open(stream: RelayStream): RelayRefusal? {
        if (!opening.tryAcquire(READY_SECONDS, SECONDS)) return RelayRefusal.BUSY
        try {
            return stream.open(relayClient, upgradeRequest(), READY_SECONDS)
        } finally {
            opening.release()
        }
    }

    private fun upgradeRequest() = Request
        .Builder()
        .url("${route.url}/v1/mobile")
        .header("Authorization", "Bearer ${route.accessToken}")
        .header("X-DSH-Route", route.routeId)
        .header("X-DSH-Access", route.accessId)
        .build()

    // The client sends nothing more until it has our reply, so buffering swallows no TLS bytes.
    private fun isOurs(client: Socket): Boolean {
        client.soTimeout = CONNECT_HEAD_MS
        val source = client.getInputStream().source().buffer()
        val head =
            generateSequence {
                source.readUtf8LineStrict(MAX_HEAD_LINE_BYTES).ifEmpty { null }
            }.take(MAX_HEAD_LINES).toList()
        client.soTimeout = 0
        return "Proxy-Authorization: $password" in head
    }

    private fun Socket.reply(status: Int) = getOutputStream().write("HTTP/1.1 $status Tunnel\r\n\r\n".toByteArray())
}
