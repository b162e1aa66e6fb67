package dev.dshmobile.app.api

import kotlinx.coroutines.flow.Flow
import okhttp3.RequestBody
import java.io.OutputStream

/** The paired computer. Every call ends with a result or a [HostFailure], and cancelling it closes its socket. */
interface HostApi {
    suspend fun capabilities(): Capabilities

    suspend fun workspaces(): List<Workspace>

    suspend fun presets(): List<Preset>

    suspend fun models(): List<Model>

    suspend fun sessions(cursor: String?): SessionPage

    suspend fun snapshot(chatId: String): Snapshot

    /** Never completes: the end of the stream is a failure too. */
    fun snapshots(chatId: String): Flow<Snapshot>

    /** Posts at most once. A rejection is a [Receipt], not a failure. */
    suspend fun post(requestId: String, command: Command): Receipt

    suspend fun receipt(requestId: String): Receipt

    /** Without a [chatId], the requests may be of any chats; see [Features.deviceOutcomes]. */
    suspend fun outcomes(chatId: String?, requestIds: List<String>, since: String?, waitSeconds: Int): Outcomes

    suspend fun upload(chatId: String, name: String, body: RequestBody): Upload

    suspend fun deleteUpload(chatId: String, uploadId: String)

    suspend fun download(chatId: String, attachment: Attachment, target: OutputStream)
}
