package dev.dshmobile.app.transport

import okhttp3.Headers
import okhttp3.HttpUrl.Companion.toHttpUrl
import okhttp3.OkHttpClient
import okhttp3.internal.http.StatusLine
import okhttp3.internal.http1.HeadersReader
import okhttp3.internal.toHostHeader
import okhttp3.internal.ws.WebSocketProtocol
import okio.BufferedSink
import okio.BufferedSource
import okio.ByteString.Companion.toByteString
import okio.buffer
import okio.sink
import okio.source
import java.io.IOException
import java.net.InetSocketAddress
import java.net.ProtocolException
import java.net.Socket
import javax.net.ssl.SSLPeerUnverifiedException
import javax.net.ssl.SSLSocket
import kotlin.random.Random

private const val KEY_BYTES = 16

internal class UpgradeRefused(val status: Int) : IOException("Upgrade refused: $status")

/** Opens WebSockets to the relay with the platform's trust. OkHttp's own client cannot choose a ping's payload. */
internal class RelayDialer(private val route: RelayRoute) {
    private val url = "${route.url.replaceFirst("ws", "http")}/v1/mobile".toHttpUrl()
    private val platform by lazy(::OkHttpClient)

    fun dial(timeoutMs: Int): RelaySocket {
        val tcp = connect(timeoutMs)
        try {
            tcp.tcpNoDelay = true
            tcp.soTimeout = timeoutMs
            val socket = if (url.isHttps) secure(tcp) else tcp
            val source = socket.source().buffer()
            val sink = socket.getOutputStream().sink().buffer()
            upgrade(source, sink)
            return RelaySocket(tcp, source, sink).also { socket.soTimeout = 0 }
        } catch (error: IOException) {
            tcp.close()
            throw error
        }
    }

    // The addresses share the time, so that a dead IPv6 route leaves some for IPv4.
    private fun connect(timeoutMs: Int): Socket {
        val addresses = platform.dns.lookup(url.host).distinctBy { it.javaClass }
        var failure = IOException("No address")
        for (address in addresses) {
            val tcp = ShallowSockets.createSocket()
            try {
                return tcp.apply { connect(InetSocketAddress(address, url.port), timeoutMs / addresses.size) }
            } catch (error: IOException) {
                tcp.close()
                failure = error
            }
        }
        throw failure
    }

    private fun secure(tcp: Socket): Socket {
        val tls = platform.sslSocketFactory.createSocket(tcp, url.host, url.port, true) as SSLSocket
        tls.enabledProtocols = tls.enabledProtocols.filter { it == "TLSv1.2" || it == "TLSv1.3" }.toTypedArray()
        tls.startHandshake()
        if (!platform.hostnameVerifier.verify(url.host, tls.session)) throw SSLPeerUnverifiedException("Another name")
        return tls
    }

    private fun upgrade(source: BufferedSource, sink: BufferedSink) {
        val key = Random.nextBytes(KEY_BYTES).toByteString().base64()
        val lines = upgradeHeaders(key).joinToString("") { (name, value) -> "$name: $value\r\n" }
        sink.writeUtf8("GET ${url.encodedPath} HTTP/1.1\r\n$lines\r\n").flush()
        val reply = HeadersReader(source)
        val status = StatusLine.parse(reply.readLine()).code
        val headers = reply.readHeaders()
        // The relay's refusals have no body. A page comes from a proxy, whose 401 says nothing of this phone's grant.
        if (status != 101) throw if (headers["Content-Type"] == null) UpgradeRefused(status) else IOException("A page")
        val negotiated = headers["Sec-WebSocket-Extensions"] ?: headers["Sec-WebSocket-Protocol"]
        if (negotiated != null || headers["Sec-WebSocket-Accept"] != WebSocketProtocol.acceptHeader(key)) {
            throw ProtocolException("Not the WebSocket that was asked for")
        }
    }

    private fun upgradeHeaders(key: String) = Headers.Builder()
        .add("Host", url.toHostHeader())
        .add("Upgrade", "websocket")
        .add("Connection", "Upgrade")
        .add("Sec-WebSocket-Key", key)
        .add("Sec-WebSocket-Version", "13")
        .add("Authorization", "Bearer ${route.accessToken}")
        .add("X-DSH-Route", route.routeId)
        .add("X-DSH-Access", route.accessId)
        .build()
}
