package dev.dshmobile.app.transport

import okio.Buffer
import okio.ByteString.Companion.decodeHex
import org.junit.Assert.assertEquals
import org.junit.Assert.assertThrows
import org.junit.Test
import java.io.EOFException
import java.net.ProtocolException
import java.net.Socket

class RelaySocketTest {
    private val sent = Buffer()

    private fun receiving(hex: String) = RelaySocket(Socket(), Buffer().write(hex.decodeHex()), sent)

    @Test
    fun `pings are answered and pongs reported on the way to a message`() {
        val pongs = mutableListOf<String>()
        val socket = receiving("8901aa" + "8a01bb" + "8202cccc").apply { onPong = { pongs += it.hex() } }
        assertEquals("cccc" to listOf("bb"), socket.receive().hex() to pongs)
        assertEquals("8a81", sent.readByteString(2).hex())
    }

    @Test
    fun `text, a fragment, an empty message and an oversized one are fatal`() {
        for (frame in listOf("810161", "020161", "8200", "827e8001" + "00".repeat(32_769), "827f7fffffffffffffff")) {
            assertThrows(frame.take(20), ProtocolException::class.java) { receiving(frame).receive() }
        }
    }

    @Test
    fun `what came before a close is delivered`() {
        val socket = receiving("8201cc" + "880203e8")
        assertEquals("cc", socket.receive().hex())
        assertThrows(EOFException::class.java) { socket.receive() }
    }
}
