package dev.dshmobile.app.ui.chat

import android.view.View
import android.widget.ImageView
import dev.dshmobile.app.MainActivity
import dev.dshmobile.app.Notice
import dev.dshmobile.app.R
import dev.dshmobile.app.api.Attachment
import dev.dshmobile.app.api.HostApi
import dev.dshmobile.app.api.HostFailure
import dev.dshmobile.app.attachments.BadSource
import dev.dshmobile.app.attachments.Source
import dev.dshmobile.app.attachments.decodePicture
import dev.dshmobile.app.attachments.reading
import dev.dshmobile.app.ui.child
import dev.dshmobile.app.ui.shown
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.launch
import kotlinx.coroutines.withContext
import java.io.ByteArrayOutputStream

/** Shows a picture on request. Nothing is downloaded unasked, since the link may be metered. */
internal class Previews(private val activity: MainActivity, private val chatId: String, private val host: HostApi) {
    var scope: CoroutineScope? = null

    fun open(source: Source) = show(source.name, onSave = null) { reading { source.open().use { it.readBytes() } } }

    fun open(attachment: Attachment) {
        val save = { activity.pickers.saveAs(chatId, attachment) }
        if (attachment.kind == Attachment.Kind.FILE) return save()
        show(attachment.name, save) {
            ByteArrayOutputStream().also { host.download(chatId, attachment, it) }.toByteArray()
        }
    }

    private fun show(name: String, onSave: (() -> Unit)?, read: suspend () -> ByteArray) {
        val frame = View.inflate(activity, R.layout.preview, null)
        val loading = scope?.launch { load(frame, name, read)?.let(::giveUp) }
        activity.dialogs.show(name) {
            setView(frame).setNegativeButton(R.string.close, null).setOnDismissListener { loading?.cancel() }
            onSave?.let { setPositiveButton(R.string.save) { _, _ -> it() } }
        }
    }

    private suspend fun load(frame: View, name: String, read: suspend () -> ByteArray): Notice? = try {
        val picture = withContext(Dispatchers.IO) { decodePicture(read()) }
        frame.findViewById<ImageView>(R.id.preview_picture).apply {
            contentDescription = name
        }.setImageBitmap(picture)
        frame.child(R.id.preview_loading).shown = false
        Notice.Plain.NO_PREVIEW.takeIf { picture == null }
    } catch (failure: HostFailure) {
        Notice.Failed(failure)
    } catch (_: BadSource) {
        Notice.Plain.NO_PREVIEW
    }

    private fun giveUp(notice: Notice) {
        activity.dialogs.dismiss()
        activity.app.notice.value = notice
    }
}
