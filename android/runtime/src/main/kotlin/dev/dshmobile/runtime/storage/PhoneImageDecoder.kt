package dev.dshmobile.runtime.storage

import android.graphics.ImageDecoder
import dev.dshmobile.runtime.link.SystemLink
import org.robolectric.annotation.Implementation
import org.robolectric.annotation.Implements
import org.robolectric.shadow.api.Shadow
import org.robolectric.shadows.ShadowNativeImageDecoder
import org.robolectric.util.ReflectionHelpers.ClassParameter
import java.io.File
import java.nio.ByteBuffer

/** Robolectric's codecs lack HEIF, so the system turns it into a lossless format that they have. */
@Implements(value = ImageDecoder::class, callNativeMethodsByDefault = true)
open class PhoneImageDecoder : ShadowNativeImageDecoder() {
    companion object {
        private const val BRAND_AT = 4
        private val HEIF = Regex("ftyp(hei[cxms]|hev[cx]|m[is]f1)")
        private const val BRAND_LENGTH = 8

        @JvmStatic
        @Implementation
        fun createSource(buffer: ByteBuffer): ImageDecoder.Source = Shadow.directlyOn(
            ImageDecoder::class.java,
            "createSource",
            ClassParameter.from(ByteBuffer::class.java, if (isHeif(buffer)) transcoded(buffer) else buffer),
        )

        @JvmStatic
        @Implementation
        fun createSource(data: ByteArray, offset: Int, length: Int) =
            createSource(ByteBuffer.wrap(data, offset, length))

        @JvmStatic
        @Implementation
        fun isHevcDecoderSupported(): Boolean = true

        private fun isHeif(buffer: ByteBuffer): Boolean = buffer.remaining() >= BRAND_AT + BRAND_LENGTH &&
            HEIF.matches(String(ByteArray(BRAND_LENGTH) { buffer[buffer.position() + BRAND_AT + it] }))

        /** The system leaves a file that it cannot read as it is, for the decoder to refuse. */
        private fun transcoded(heif: ByteBuffer): ByteBuffer {
            val file = File.createTempFile("picture", null)
            try {
                file.outputStream().channel.use { it.write(heif.duplicate()) }
                SystemLink.call("transcode_heif", "path" to file.path)
                return ByteBuffer.wrap(file.readBytes())
            } finally {
                file.delete()
            }
        }
    }
}
