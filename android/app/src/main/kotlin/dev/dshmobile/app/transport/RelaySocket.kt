package dev.dshmobile.app.transport

import okhttp3.internal.ws.WebSocketReader
import okhttp3.internal.ws.WebSocketWriter
import okio.AsyncTimeout
import okio.BufferedSink
import okio.BufferedSource
import okio.ByteString
import java.io.Closeable
import java.io.EOFException
import java.net.ProtocolException
import java.net.Socket
import java.security.SecureRandom
import java.util.concurrent.TimeUnit.MILLISECONDS
import java.util.concurrent.locks.ReentrantLock
import kotlin.concurrent.withLock

const val RELAY_MESSAGE_BYTES = 32_768

private const val BINARY_OPCODE = 0x2
private const val FINAL_FRAME = 0x80
private const val LENGTH_IS_64_BITS = 127

/** An open WebSocket under the relay's framing rules. One thread receives while another sends. */
internal class RelaySocket(private val tcp: Socket, private val source: BufferedSource, sink: BufferedSink) :
    Closeable {
    private val frames = Frames()
    private val reader = WebSocketReader(true, source, frames, perMessageDeflate = false, noContextTakeover = false)
    private val writer = WebSocketWriter(true, sink, SecureRandom(), false, false, minimumDeflateSize = 0)

    // Fair, so that an upload cannot keep a pong waiting.
    private val writing = ReentrantLock(true)

    var onPong: (ByteString) -> Unit = {}

    /** Blocks until the next message. The relay closing is an [EOFException]. */
    fun receive(): ByteString {
        frames.message = null
        while (true) {
            checkNextHeader()
            reader.processNextFrame()
            frames.message?.let { return it }
        }
    }

    fun send(message: ByteString, timeoutMs: Long) =
        write(timeoutMs) { writer.writeMessageFrame(BINARY_OPCODE, message) }

    fun ping(payload: ByteString, timeoutMs: Long) = write(timeoutMs) { writer.writePing(payload) }

    /** Closes the socket if [step] outlasts [timeoutMs], which ends a blocked read or write. */
    fun <T> within(timeoutMs: Long, step: () -> T): T {
        val watchdog = object : AsyncTimeout() {
            override fun timedOut() = close()
        }
        watchdog.timeout(timeoutMs.coerceAtLeast(1), MILLISECONDS)
        return watchdog.withTimeout(step)
    }

    // Beneath TLS and without a closing handshake, either of which would hang on a dead network.
    override fun close() = tcp.close()

    private fun write(timeoutMs: Long, frame: () -> Unit) = within(timeoutMs) { writing.withLock(frame) }

    // The reader would join fragments, and take a frame of any size into memory.
    private fun checkNextHeader() {
        source.require(2)
        val fragment = source.buffer[0].toInt() and FINAL_FRAME == 0
        if (fragment || source.buffer[1].toInt() == LENGTH_IS_64_BITS) throw ProtocolException("Unlawful frame")
    }

    private inner class Frames : WebSocketReader.FrameCallback {
        var message: ByteString? = null

        override fun onReadMessage(bytes: ByteString) {
            if (bytes.size !in 1..RELAY_MESSAGE_BYTES) throw ProtocolException("Unlawful message size")
            message = bytes
        }

        override fun onReadMessage(text: String): Unit = throw ProtocolException("Text message")

        override fun onReadPing(payload: ByteString) = write(PONG_DEADLINE_MS) { writer.writePong(payload) }

        override fun onReadPong(payload: ByteString) = onPong(payload)

        override fun onReadClose(code: Int, reason: String): Unit = throw EOFException("Closed by the relay")
    }
}
