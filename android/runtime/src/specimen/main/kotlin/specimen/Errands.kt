package specimen

import android.content.ContentResolver
import android.content.Context
import android.graphics.ColorSpace
import android.graphics.ImageDecoder
import android.net.Uri
import android.provider.OpenableColumns
import android.security.keystore.KeyGenParameterSpec
import android.security.keystore.KeyProperties
import java.io.File
import java.net.InetAddress
import java.net.ServerSocket
import java.net.Socket
import java.nio.ByteBuffer
import java.security.KeyStore
import javax.crypto.Cipher
import javax.crypto.KeyGenerator
import javax.crypto.spec.GCMParameterSpec
import javax.net.ssl.SSLSocket
import javax.net.ssl.SSLSocketFactory

private const val NONCE_BYTES = 12

class Vault(context: Context) {
    private val file = File(context.noBackupFilesDir, "vault")
    private val cipher = Cipher.getInstance("AES/GCM/NoPadding")

    fun seal(text: String) {
        val spec = KeyGenParameterSpec.Builder("vault", KeyProperties.PURPOSE_ENCRYPT or KeyProperties.PURPOSE_DECRYPT)
        val key = KeyGenerator.getInstance("AES", "AndroidKeyStore").apply { init(spec.build()) }.generateKey()
        cipher.init(Cipher.ENCRYPT_MODE, key)
        file.writeBytes(cipher.iv + cipher.doFinal(text.toByteArray()))
        report("sealed")
    }

    fun unseal(): String {
        val key = KeyStore.getInstance("AndroidKeyStore").apply { load(null) }.getKey("vault", null)
        if (key == null || !file.exists()) return "key ${key != null}, file ${file.exists()}"
        val sealed = file.readBytes()
        cipher.init(Cipher.DECRYPT_MODE, key, GCMParameterSpec(128, sealed, 0, NONCE_BYTES))
        return "unsealed ${String(cipher.doFinal(sealed, NONCE_BYTES, sealed.size - NONCE_BYTES))}"
    }
}

/** Reports each line that arrives from `host:port`. */
fun listen(address: String): String = Socket(address.substringBefore(':'), address.substringAfter(':').toInt()).use {
    it.getInputStream().bufferedReader().forEachLine { line -> report("heard $line") }
    "hung up"
}

fun talkToSelf(): String = ServerSocket(0, 1, InetAddress.getLoopbackAddress()).use { server ->
    Socket(server.inetAddress, server.localPort).use { client ->
        server.accept().use { it.getOutputStream().write("myself\n".toByteArray()) }
        "heard ${client.getInputStream().bufferedReader().readLine()}"
    }
}

fun handshake(port: Int): String = (SSLSocketFactory.getDefault().createSocket("127.0.0.1", port) as SSLSocket).use {
    it.startHandshake()
    "shook hands"
}

fun describePicture(resolver: ContentResolver, uri: Uri): String {
    val name = resolver.query(uri, arrayOf(OpenableColumns.DISPLAY_NAME), null, null, null)!!.use {
        it.moveToFirst()
        it.getString(0)
    }
    val bytes = resolver.openInputStream(uri)!!.use { it.readBytes() }
    val bitmap = ImageDecoder.decodeBitmap(ImageDecoder.createSource(ByteBuffer.wrap(bytes))) { decoder, info, _ ->
        decoder.setTargetSize(info.size.width / 2, info.size.height / 2)
        decoder.setTargetColorSpace(ColorSpace.get(ColorSpace.Named.SRGB))
        decoder.allocator = ImageDecoder.ALLOCATOR_SOFTWARE
    }
    val corner = Integer.toHexString(bitmap.getPixel(4, 4))
    return "picked $name ${resolver.getType(uri)} ${bitmap.width}x${bitmap.height} $corner"
}
