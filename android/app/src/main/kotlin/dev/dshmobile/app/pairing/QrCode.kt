package dev.dshmobile.app.pairing

import com.google.zxing.BinaryBitmap
import com.google.zxing.DecodeHintType
import com.google.zxing.LuminanceSource
import com.google.zxing.ReaderException
import com.google.zxing.common.HybridBinarizer
import com.google.zxing.qrcode.QRCodeReader

private val PHOTO = mapOf(DecodeHintType.TRY_HARDER to true)

// A dense code can hold shapes that the search takes for corner marks; a saved image needs no search.
private val EXACT_IMAGE = mapOf(DecodeHintType.PURE_BARCODE to true)

/** The text of the QR code in a picture, also when a dark terminal drew it light on dark. */
fun readQrCode(picture: LuminanceSource): String? =
    sequenceOf(picture, picture.invert()).firstNotNullOfOrNull { shades ->
        val bitmap = BinaryBitmap(HybridBinarizer(shades))
        decode(bitmap, PHOTO) ?: decode(bitmap, EXACT_IMAGE)
    }

private fun decode(bitmap: BinaryBitmap, hints: Map<DecodeHintType, Any>): String? = try {
    QRCodeReader().decode(bitmap, hints).text
} catch (_: ReaderException) {
    null
}
