package dev.dshmobile.app.attachments

import android.content.Context
import android.net.Uri

/** The system's pickers, and the camera. */
class PhoneOrigins(private val context: Context, private val documents: Documents) : Origins {
    override suspend fun pick(origin: String) = documents.pick(Uri.parse(origin))

    override fun release(origin: String) = CaptureProvider.deleteIfPhoto(context, Uri.parse(origin))
}
