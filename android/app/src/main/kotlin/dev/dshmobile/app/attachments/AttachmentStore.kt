package dev.dshmobile.app.attachments

import dev.dshmobile.app.api.Upload
import dev.dshmobile.app.storage.SealedFile
import dev.dshmobile.app.storage.WriteBehind
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.flow.StateFlow
import kotlinx.coroutines.withContext
import kotlinx.serialization.Serializable
import okio.HashingSink
import okio.buffer
import java.io.File
import java.io.IOException
import java.util.Base64

/** What outlives the process of an attachment that is not sent yet. */
@Serializable
data class StoredAttachment(
    val id: String,
    /** The address that the picker or the camera gave. */
    val origin: String,
    val name: String = "",
    val content: Content? = null,
    val upload: Upload? = null,
    /** The upload id by which the latest message named it. Uploading again does not change it. */
    val sentAs: String? = null,
) {
    /** Describes the app's own copy of the bytes. */
    @Serializable
    data class Content(val mime: String, val sizeBytes: Long, val sha256: String, val key: String) {
        override fun toString() = "Content"
    }
}

/** The apps that lend files. Android ends a loan at a reboot or a force-stop, if not sooner. */
interface Origins {
    suspend fun pick(origin: String): Picked

    /** The app will not read it again. */
    fun release(origin: String)
}

/** Unsent attachments by chat: a record of each, and an encrypted copy of its bytes in [directory]. */
class AttachmentStore(
    private val records: WriteBehind<Map<String, List<StoredAttachment>>>,
    private val directory: File,
    val origins: Origins,
) {
    val byChat: StateFlow<Map<String, List<StoredAttachment>>> = records.state

    init {
        // A death can come between a record and its file.
        val known = records.value.values.flatten().map { it.id }
        directory.listFiles { file -> file.name !in known }?.forEach(File::delete)
    }

    operator fun get(chatId: String) = records.value[chatId].orEmpty()

    operator fun set(chatId: String, attachments: List<StoredAttachment>) {
        val dropped = this[chatId].filter { old -> attachments.none { it.id == old.id } }
        records.update { if (attachments.isEmpty()) it - chatId else it + (chatId to attachments) }
        for (attachment in dropped) {
            File(directory, attachment.id).delete()
            origins.release(attachment.origin)
        }
    }

    /** Null if the phone has no room for the copy. @throws BadSource */
    suspend fun copy(id: String, source: Source): StoredAttachment.Content? {
        val file = File(directory, id)
        return runCatching { withContext(Dispatchers.IO) { seal(file, source) } }
            .onFailure { file.delete() }
            .getOrElse { if (it is IOException) null else throw it }
    }

    fun copyOf(attachment: StoredAttachment): Source? = attachment.content?.let { content ->
        val file = SealedFile(File(directory, attachment.id), Base64.getDecoder().decode(content.key))
        Source(attachment.name, content.mime, content.sizeBytes, open = file::open)
    }

    suspend fun flush() = records.flush()

    suspend fun clear() {
        records.value.keys.forEach { this[it] = emptyList() }
        flush()
    }

    private fun seal(file: File, source: Source): StoredAttachment.Content {
        directory.mkdirs()
        var sha256 = ""
        val sealed = SealedFile.write(file) { sink ->
            val hashing = HashingSink.sha256(sink)
            hashing.buffer().also(SourceBody(source) {}::writeTo).flush()
            sha256 = hashing.hash.hex()
        }
        val key = Base64.getEncoder().encodeToString(sealed.key)
        return StoredAttachment.Content(source.mime, source.sizeBytes, sha256, key)
    }
}
