package dev.dshmobile.app.transport

import kotlinx.serialization.Serializable

/** Where the computer is and how to recognise it. */
@Serializable
data class Endpoint(
    val baseUrl: String,
    val pinSha256: String? = null,
    val certificatePem: String? = null,
    val relay: RelayRoute? = null,
)

@Serializable
data class RelayRoute(val url: String, val routeId: String, val accessId: String, val accessToken: String) {
    override fun toString() = "RelayRoute"
}
