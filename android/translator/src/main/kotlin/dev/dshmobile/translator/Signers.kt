@file:JvmName("Signers")

package dev.dshmobile.translator

import com.android.apksig.ApkVerifier
import com.android.apksig.apk.ApkFormatException
import java.io.File
import java.security.MessageDigest
import kotlin.system.exitProcess

private const val ANDROID_16 = 36

/** Arguments: an APK, and the file that gets the SHA-256 digests of its signing certificates, one on each line. */
fun main(arguments: Array<String>) {
    val (apk, out) = arguments.map(::File)
    val verifier = ApkVerifier.Builder(
        apk,
    ).setMinCheckedPlatformVersion(ANDROID_16).setMaxCheckedPlatformVersion(ANDROID_16)
    val verdict =
        try {
            verifier.build().verify()
        } catch (error: ApkFormatException) {
            refuse(listOf(error.message))
        }
    if (!verdict.isVerified) refuse(verdict.allErrors)
    out.writeText(
        verdict.signerCertificates.joinToString("\n") {
            MessageDigest.getInstance("SHA-256").digest(it.encoded).toHexString()
        },
    )
}

private fun refuse(reasons: List<Any?>): Nothing {
    println(reasons.joinToString("; ", limit = 5))
    exitProcess(REFUSED)
}
