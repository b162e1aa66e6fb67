package dev.dshmobile.runtime.storage

import android.content.ContentResolver
import android.graphics.ImageDecoder
import android.net.Uri
import dev.dshmobile.runtime.link.SystemLink
import org.robolectric.annotation.Implementation
import org.robolectric.annotation.Implements
import org.robolectric.annotation.RealObject
import org.robolectric.shadow.api.Shadow
import org.robolectric.shadows.ShadowNativeImageDecoder
import org.robolectric.util.ReflectionHelpers.ClassParameter
import org.robolectric.util.ReflectionHelpers.getField
import java.io.File
import java.nio.ByteBuffer
import java.nio.channels.FileChannel
import java.util.Collections
import java.util.WeakHashMap

/**
 * Robolectric's codecs lack HEIF and AVIF, so the system turns those into a lossless format that they have. The app is
 * still told the original's type.
 */
@Implements(value = ImageDecoder::class, callNativeMethodsByDefault = true)
open class PhoneImageDecoder : ShadowNativeImageDecoder() {
    @RealObject
    private lateinit var decoder: ImageDecoder

    @Implementation
    fun getMimeType(): String? = originalTypes[getField<ImageDecoder.Source?>(decoder, "mSource")]
        ?: Shadow.directlyOn(decoder, ImageDecoder::class.java, "getMimeType")

    companion object {
        private const val FILE_TYPE_AT = 4
        private const val FILE_TYPE = "ftyp"
        private val originalTypes = Collections.synchronizedMap(WeakHashMap<ImageDecoder.Source, String>())

        @JvmStatic
        @Implementation
        fun createSource(buffer: ByteBuffer): ImageDecoder.Source {
            if (!isMediaFile(buffer)) return realSource(buffer)
            val file = File.createTempFile("picture", null)
            try {
                file.outputStream().channel.use { it.write(buffer.duplicate()) }
                // What the system cannot read is left for the decoder to refuse.
                val type = SystemLink.call("transcode_heif", "path" to file.path) ?: return realSource(buffer)
                return realSource(mapped(file)).also { originalTypes[it] = type as String }
            } finally {
                file.delete()
            }
        }

        @JvmStatic
        @Implementation
        fun createSource(data: ByteArray, offset: Int, length: Int) =
            createSource(ByteBuffer.wrap(data, offset, length))

        @JvmStatic
        @Implementation
        fun createSource(file: File) = createSource(mapped(file))

        @JvmStatic
        @Implementation
        fun createSource(resolver: ContentResolver, uri: Uri) =
            createSource(ByteBuffer.wrap(checkNotNull(resolver.openInputStream(uri)).use { it.readBytes() }))

        @JvmStatic
        @Implementation
        fun isHevcDecoderSupported(): Boolean = true

        private fun realSource(buffer: ByteBuffer): ImageDecoder.Source = Shadow.directlyOn(
            ImageDecoder::class.java,
            "createSource",
            ClassParameter.from(ByteBuffer::class.java, buffer),
        )

        /** HEIF and AVIF share their container with MP4. */
        private fun isMediaFile(buffer: ByteBuffer): Boolean = buffer.remaining() >= FILE_TYPE_AT + FILE_TYPE.length &&
            String(ByteArray(FILE_TYPE.length) { buffer[buffer.position() + FILE_TYPE_AT + it] }) == FILE_TYPE

        /** The pixels of a large photo would not fit in the heap. */
        private fun mapped(file: File): ByteBuffer =
            file.inputStream().channel.use { it.map(FileChannel.MapMode.READ_ONLY, 0, it.size()) }
    }
}
