package dev.dshmobile.app.api

import kotlinx.serialization.Serializable

const val PROTOCOL_VERSION = 1

@Serializable
data class Capabilities(
    val protocolVersion: Int,
    val hostVersion: String,
    val hostName: String,
    val upstreamVersion: String,
    val capabilities: Features,
) {
    init {
        require(protocolVersion == PROTOCOL_VERSION) { "another protocol version" }
    }

    val demo: Boolean get() = upstreamVersion == "fixture"
}

/** What the computer can do. The app hides the rest. */
@Serializable
data class Features(
    val sessions: Boolean,
    val textPrompt: Boolean,
    val cancel: Boolean,
    val liveSnapshots: Boolean,
    val approvals: Boolean,
    val push: Boolean,
    val attachments: Boolean,
    val questions: Boolean,
    val steer: Boolean = false,
    val queue: Boolean = false,
    val rename: Boolean = false,
    val models: Boolean = false,
    val questionSkip: Boolean = false,
    val fileDownload: Boolean = false,
    val promptOutcomes: Boolean = false,
    /** One poll may cover all chats. */
    val deviceOutcomes: Boolean = false,
)

@Serializable
data class Items<T>(val items: List<T>)

@Serializable
data class Workspace(val id: String, val name: String, val canExecute: Boolean)

@Serializable
data class Preset(val id: String, val name: String)

@Serializable
data class Model(
    val provider: String,
    val id: String,
    val name: String,
    val supportsImages: Boolean? = null,
    val reasoningEfforts: List<ReasoningEffort> = emptyList(),
)

@Serializable
data class ReasoningEffort(val id: String, val name: String)

@Serializable
data class PairingReply(
    val deviceId: String,
    val deviceToken: String,
    val hostName: String,
    val protocolVersion: Int,
    val relayAccess: RelayAccess? = null,
) {
    init {
        require(protocolVersion == PROTOCOL_VERSION) { "another protocol version" }
        require(TOKEN.matches(deviceToken)) { "not a token" }
    }
}

@Serializable
data class RelayAccess(val accessId: String, val accessToken: String) {
    init {
        require(LOWERCASE_UUID.matches(accessId) && TOKEN.matches(accessToken)) { "not a relay grant" }
    }
}

val TOKEN = Regex("[A-Za-z0-9_-]{43}")
val LOWERCASE_UUID = Regex("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
