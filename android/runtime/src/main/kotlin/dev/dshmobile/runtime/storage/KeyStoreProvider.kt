package dev.dshmobile.runtime.storage

import android.security.keystore.KeyGenParameterSpec
import dev.dshmobile.runtime.link.SystemLink
import dev.dshmobile.runtime.link.json
import dev.dshmobile.runtime.link.strings
import org.json.JSONArray
import org.json.JSONObject
import java.io.InputStream
import java.io.OutputStream
import java.security.InvalidAlgorithmParameterException
import java.security.Key
import java.security.KeyStore
import java.security.KeyStoreException
import java.security.KeyStoreSpi
import java.security.Provider
import java.security.SecureRandom
import java.security.cert.Certificate
import java.security.spec.AlgorithmParameterSpec
import java.util.Base64
import java.util.Collections
import java.util.Date
import java.util.Enumeration
import javax.crypto.KeyGeneratorSpi
import javax.crypto.SecretKey
import javax.crypto.spec.SecretKeySpec

/** `AndroidKeyStore` for AES-GCM keys. The system keeps them, so they outlive the process but not the app's data. */
class KeyStoreProvider : Provider("AndroidKeyStore", "1", "The embedded phone's keys") {
    init {
        offer("KeyStore", "AndroidKeyStore", ::SystemKeyStore)
        offer("KeyGenerator", "AES", ::SystemKeyGenerator)
        offer("Cipher", "AES/GCM/NoPadding", ::KeyStoreCipher)
    }

    private fun offer(type: String, algorithm: String, create: () -> Any) = putService(
        object : Service(this, type, algorithm, javaClass.name, null, null) {
            override fun newInstance(parameter: Any?): Any = create()

            override fun supportsParameter(parameter: Any?): Boolean = parameter is StoredKey
        },
    )
}

/** Like a key in secure hardware, it gives the app no bytes. */
internal class StoredKey(fields: JSONObject) : SecretKey {
    val secret = SecretKeySpec(Base64.getDecoder().decode(fields.getString("secret")), algorithm)
    val randomized = fields.getBoolean("randomized")

    override fun getAlgorithm(): String = "AES"

    override fun getFormat(): String? = null

    override fun getEncoded(): ByteArray? = null
}

private class SystemKeyGenerator : KeyGeneratorSpi() {
    private var spec: KeyGenParameterSpec? = null

    override fun engineInit(parameters: AlgorithmParameterSpec?, random: SecureRandom?) {
        spec = parameters as? KeyGenParameterSpec
            ?: throw InvalidAlgorithmParameterException("Cannot initialize without a KeyGenParameterSpec parameter")
    }

    override fun engineInit(random: SecureRandom?) = engineInit(null, random)

    override fun engineInit(size: Int, random: SecureRandom?) = engineInit(null, random)

    override fun engineGenerateKey(): SecretKey {
        val wanted = checkNotNull(spec) { "Not initialized" }
        val bits = wanted.keySize.takeIf { it > 0 } ?: DEFAULT_BITS
        val secret = ByteArray(bits / Byte.SIZE_BITS).also(SecureRandom()::nextBytes)
        val key = json(
            "secret" to Base64.getEncoder().encodeToString(secret),
            "randomized" to wanted.isRandomizedEncryptionRequired,
        )
        SystemLink.call("store_key", "alias" to wanted.keystoreAlias, "key" to key)
        return StoredKey(key)
    }

    private companion object {
        const val DEFAULT_BITS = 128
    }
}

private class SystemKeyStore : KeyStoreSpi() {
    private val aliases get() = (SystemLink.call("key_aliases") as JSONArray).strings()

    override fun engineGetKey(alias: String, password: CharArray?): Key? =
        (SystemLink.call("load_key", "alias" to alias) as JSONObject?)?.let(::StoredKey)

    override fun engineGetEntry(alias: String, protection: KeyStore.ProtectionParameter?) =
        engineGetKey(alias, null)?.let { KeyStore.SecretKeyEntry(it as SecretKey) }

    override fun engineDeleteEntry(alias: String) {
        SystemLink.call("store_key", "alias" to alias, "key" to null)
    }

    override fun engineAliases(): Enumeration<String> = Collections.enumeration(aliases)

    override fun engineContainsAlias(alias: String): Boolean = alias in aliases

    override fun engineIsKeyEntry(alias: String): Boolean = alias in aliases

    override fun engineSize(): Int = aliases.size

    override fun engineLoad(stream: InputStream?, password: CharArray?) =
        require(stream == null) { "InputStream not supported" }

    override fun engineIsCertificateEntry(alias: String): Boolean = false

    override fun engineGetCertificate(alias: String): Certificate? = null

    override fun engineGetCertificateChain(alias: String): Array<Certificate>? = null

    override fun engineGetCertificateAlias(certificate: Certificate): String? = null

    override fun engineGetCreationDate(alias: String): Date = unsupported()

    override fun engineSetKeyEntry(alias: String, key: Key, password: CharArray?, chain: Array<Certificate>?) =
        unsupported()

    override fun engineSetKeyEntry(alias: String, key: ByteArray, chain: Array<Certificate>?) = unsupported()

    override fun engineSetCertificateEntry(alias: String, certificate: Certificate) = unsupported()

    override fun engineStore(stream: OutputStream?, password: CharArray?) = unsupported()

    private fun unsupported(): Nothing = throw KeyStoreException("The embedded phone keeps only AES keys that it made")
}
