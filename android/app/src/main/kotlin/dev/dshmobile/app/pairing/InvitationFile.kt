package dev.dshmobile.app.pairing

import android.graphics.Bitmap
import android.graphics.Color
import android.net.Uri
import com.google.zxing.RGBLuminanceSource
import dev.dshmobile.app.attachments.BadSource
import dev.dshmobile.app.attachments.Documents
import dev.dshmobile.app.attachments.decodePicture
import dev.dshmobile.app.pairing.InvalidInvitation.Problem
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.withContext

/** The invitation in a file, which is a picture of its QR code or its text. */
suspend fun Documents.readInvitation(uri: Uri): String {
    val bytes =
        try {
            read(uri)
        } catch (bad: BadSource) {
            val tooLarge = bad.problem == BadSource.Problem.TOO_LARGE
            throw InvalidInvitation(if (tooLarge) Problem.TOO_LARGE else Problem.UNREADABLE_FILE)
        }
    return withContext(Dispatchers.Default) {
        textOf(bytes) ?: codeIn(decodePicture(bytes) ?: throw InvalidInvitation(Problem.NOT_AN_INVITATION))
    }
}

private fun codeIn(picture: Bitmap): String {
    val pixels = IntArray(picture.width * picture.height)
    picture.getPixels(pixels, 0, picture.width, 0, 0, picture.width, picture.height)
    // A transparent background would read as black.
    for (index in pixels.indices) if (Color.alpha(pixels[index]) == 0) pixels[index] = Color.WHITE
    return readQrCode(RGBLuminanceSource(picture.width, picture.height, pixels))
        ?: throw InvalidInvitation(Problem.NO_QR_CODE)
}
