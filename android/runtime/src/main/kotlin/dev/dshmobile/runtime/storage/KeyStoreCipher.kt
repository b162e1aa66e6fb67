package dev.dshmobile.runtime.storage

import java.security.AlgorithmParameters
import java.security.InvalidAlgorithmParameterException
import java.security.InvalidKeyException
import java.security.Key
import java.security.SecureRandom
import java.security.spec.AlgorithmParameterSpec
import javax.crypto.Cipher
import javax.crypto.CipherSpi
import javax.crypto.spec.GCMParameterSpec

/** AES-GCM with a [StoredKey]. Like Android's, it refuses to encrypt with a nonce that the app chose. */
internal class KeyStoreCipher : CipherSpi() {
    private val cipher = Cipher.getInstance("AES/GCM/NoPadding", "SunJCE")

    override fun engineInit(mode: Int, key: Key, parameters: AlgorithmParameterSpec?, random: SecureRandom?) {
        val stored = key as? StoredKey ?: throw InvalidKeyException("Not an AndroidKeyStore key")
        if (mode == Cipher.ENCRYPT_MODE && parameters != null && stored.randomized) {
            throw InvalidAlgorithmParameterException("Caller-provided IV not permitted")
        }
        cipher.init(mode, stored.secret, parameters, random)
    }

    override fun engineInit(mode: Int, key: Key, random: SecureRandom?) =
        engineInit(mode, key, null as AlgorithmParameterSpec?, random)

    override fun engineInit(mode: Int, key: Key, parameters: AlgorithmParameters?, random: SecureRandom?) =
        engineInit(mode, key, parameters?.getParameterSpec(GCMParameterSpec::class.java), random)

    override fun engineSetMode(mode: String) = Unit

    override fun engineSetPadding(padding: String) = Unit

    override fun engineGetBlockSize(): Int = cipher.blockSize

    override fun engineGetOutputSize(length: Int): Int = cipher.getOutputSize(length)

    override fun engineGetIV(): ByteArray? = cipher.iv

    override fun engineGetParameters(): AlgorithmParameters? = cipher.parameters

    override fun engineUpdateAAD(input: ByteArray, offset: Int, length: Int) = cipher.updateAAD(input, offset, length)

    override fun engineUpdate(input: ByteArray, offset: Int, length: Int): ByteArray? =
        cipher.update(input, offset, length)

    override fun engineUpdate(input: ByteArray, offset: Int, length: Int, output: ByteArray, at: Int): Int =
        cipher.update(input, offset, length, output, at)

    override fun engineDoFinal(input: ByteArray?, offset: Int, length: Int): ByteArray =
        cipher.doFinal(input ?: ByteArray(0), offset, length)

    override fun engineDoFinal(input: ByteArray?, offset: Int, length: Int, output: ByteArray, at: Int): Int =
        cipher.doFinal(input ?: ByteArray(0), offset, length, output, at)
}
