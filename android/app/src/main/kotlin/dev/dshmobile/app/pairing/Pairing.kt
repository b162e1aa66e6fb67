package dev.dshmobile.app.pairing

import dev.dshmobile.app.api.HostFailure
import dev.dshmobile.app.api.pair
import dev.dshmobile.app.transport.Endpoint
import dev.dshmobile.app.transport.Transport
import kotlinx.serialization.Serializable

/** This phone's standing with its one computer. */
@Serializable
data class Pairing(
    val endpoint: Endpoint,
    val deviceId: String,
    val deviceToken: String,
    val deviceName: String,
    val hostName: String,
) {
    override fun toString() = "Pairing"
}

/** Uses up the invitation. Its relay grant is only good for this, so the reply's own takes its place. */
suspend fun Invitation.redeem(transport: Transport, deviceName: String): Pairing {
    val reply = transport.pair(pairingToken, deviceName)
    val relay =
        endpoint.relay?.let { route ->
            val access = reply.relayAccess ?: throw HostFailure.malformed()
            route.copy(accessId = access.accessId, accessToken = access.accessToken)
        }
    return Pairing(endpoint.copy(relay = relay), reply.deviceId, reply.deviceToken, deviceName, reply.hostName)
}
