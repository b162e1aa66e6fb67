package dev.dshmobile.app.transport

import okio.ByteString
import org.junit.Assert.assertEquals
import org.junit.Assert.assertNotNull
import org.junit.Assert.assertNull
import org.junit.Test

class LivenessTest {
    private var nowMs = 0L
    private val liveness = Liveness({ nowMs })

    private fun pingAt(atMs: Long): ByteString? {
        nowMs = atMs
        return liveness.duePing()
    }

    private fun sendAndPingAt(atMs: Long): ByteString? {
        nowMs = atMs
        liveness.dataSent()
        return liveness.duePing()
    }

    @Test
    fun `an idle stream pings after 15 seconds`() {
        assertNull(pingAt(14_999))
        assertEquals(16, pingAt(15_000)?.size)
    }

    @Test
    fun `data is followed by one ping at a time, at most once a second`() {
        val first = checkNotNull(sendAndPingAt(0))
        liveness.pongReceived(first)
        assertNull(sendAndPingAt(999))
        assertNotNull(pingAt(1_000))
        assertNull(sendAndPingAt(5_000))
    }

    @Test
    fun `only the echo of the payload proves the stream`() {
        val ping = checkNotNull(sendAndPingAt(0))
        nowMs = 10_000
        liveness.pongReceived(ByteString.EMPTY)
        liveness.dataReceived()
        assertEquals(0, liveness.patienceMs)
        liveness.pongReceived(ping)
        assertEquals(10_000, liveness.patienceMs)
    }

    @Test
    fun `the deadline counts from the data, not from its ping`() {
        val first = checkNotNull(sendAndPingAt(0))
        sendAndPingAt(2_000)
        liveness.pongReceived(first)
        pingAt(6_000)
        assertEquals(6_000, liveness.patienceMs)
    }
}
