package dev.dshmobile.app.api

import kotlinx.serialization.SerialName
import kotlinx.serialization.Serializable
import kotlinx.serialization.json.JsonObject
import kotlinx.serialization.json.JsonObjectBuilder
import kotlinx.serialization.json.buildJsonObject
import kotlinx.serialization.json.encodeToJsonElement
import kotlinx.serialization.json.put
import kotlinx.serialization.json.putJsonObject

const val MAX_TEXT_BYTES = 32 * 1024
const val MAX_TITLE_BYTES = 256
const val MAX_REQUEST_BYTES = 64 * 1024

/** A change the phone asks of the computer. The serial names are part of the stored format. */
@Serializable
sealed class Command {
    abstract val chatId: String?

    abstract fun path(): List<String>

    protected abstract fun JsonObjectBuilder.fields()

    fun body(requestId: String): JsonObject = buildJsonObject {
        put("requestId", requestId)
        fields()
    }

    @Serializable
    @SerialName("create")
    data class Create(val workspaceId: String, val presetId: String?) : Command() {
        override val chatId: String? get() = null

        override fun path() = listOf("sessions")

        override fun JsonObjectBuilder.fields() {
            put("workspaceId", workspaceId)
            presetId?.let { put("presetId", it) }
        }
    }

    @Serializable
    @SerialName("send")
    data class Send(
        override val chatId: String,
        val chatTitle: String,
        val text: String,
        val delivery: Delivery = Delivery.QUEUE,
        val uploadIds: List<String> = emptyList(),
    ) : Command() {
        override fun path() = listOf("sessions", chatId, "messages")

        override fun JsonObjectBuilder.fields() {
            put("text", text)
            if (delivery == Delivery.STEER) put("delivery", "steer")
            if (uploadIds.isNotEmpty()) put("uploadIds", WireJson.encodeToJsonElement(uploadIds))
        }
    }

    @Serializable
    @SerialName("stop")
    data class Stop(override val chatId: String, val expectedCursor: Long) : Command() {
        override fun path() = listOf("sessions", chatId, "cancellations")

        override fun JsonObjectBuilder.fields() {
            put("expectedCursor", expectedCursor)
        }
    }

    @Serializable
    @SerialName("queue")
    data class ChangeQueue(override val chatId: String, val itemId: String, val action: Action) : Command() {
        override fun path() = listOf("sessions", chatId, "queue")

        override fun JsonObjectBuilder.fields() {
            put("itemId", itemId)
            put("action", action.name.lowercase())
        }

        enum class Action { STEER, REMOVE }
    }

    @Serializable
    @SerialName("rename")
    data class Rename(override val chatId: String, val title: String) : Command() {
        override fun path() = listOf("sessions", chatId, "title")

        override fun JsonObjectBuilder.fields() {
            put("title", title)
        }
    }

    @Serializable
    @SerialName("model")
    data class ChooseModel(override val chatId: String, val model: ChatModel) : Command() {
        override fun path() = listOf("sessions", chatId, "model")

        override fun JsonObjectBuilder.fields() {
            put("provider", model.provider)
            put("model", model.id)
            model.reasoningEffort?.let { put("reasoningEffort", it) }
        }
    }

    /** Answers the agent's questions, or skips them all when [answers] is null. */
    @Serializable
    @SerialName("reply")
    data class Reply(override val chatId: String, val callId: String, val answers: List<Answer>?) : Command() {
        override fun path() = listOf("sessions", chatId, "answers")

        override fun JsonObjectBuilder.fields() {
            put("callId", callId)
            if (answers == null) {
                put("skip", true)
            } else {
                putJsonObject("answer") { put("answers", WireJson.encodeToJsonElement(answers)) }
            }
        }
    }
}
