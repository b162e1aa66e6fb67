package dev.dshmobile.app.transport

import java.net.InetAddress
import java.net.Socket
import javax.net.SocketFactory

internal const val SOCKET_BUFFER_BYTES = 64 * 1024

/**
 * Sockets with a small send buffer. The default one holds many seconds of a slow upload, behind which a ping misses
 * its deadline and progress means nothing.
 */
internal object ShallowSockets : SocketFactory() {
    override fun createSocket(): Socket = getDefault().createSocket().shallow()

    override fun createSocket(host: String, port: Int): Socket = getDefault().createSocket(host, port).shallow()

    override fun createSocket(host: InetAddress, port: Int): Socket = getDefault().createSocket(host, port).shallow()

    override fun createSocket(host: String, port: Int, local: InetAddress, localPort: Int): Socket =
        getDefault().createSocket(host, port, local, localPort).shallow()

    override fun createSocket(host: InetAddress, port: Int, local: InetAddress, localPort: Int): Socket =
        getDefault().createSocket(host, port, local, localPort).shallow()

    private fun Socket.shallow() = apply { sendBufferSize = SOCKET_BUFFER_BYTES }
}
