package dev.dshmobile.app.transport

import okhttp3.CertificatePinner
import java.security.KeyStore
import java.security.cert.CertificateException
import java.security.cert.CertificateFactory
import java.security.cert.X509Certificate
import javax.net.ssl.SSLContext
import javax.net.ssl.SSLPeerUnverifiedException
import javax.net.ssl.SSLSocketFactory
import javax.net.ssl.TrustManagerFactory
import javax.net.ssl.X509TrustManager

/**
 * Checks pin, dates and chain inside the handshake, so a wrong computer never sees a request. OkHttp checks the name.
 * [anchor] replaces the system's authorities.
 */
class PinnedTrust(private val pinSha256: String, anchor: X509Certificate?) : X509TrustManager {
    private val chains = chainValidator(anchor)

    fun socketFactory(): SSLSocketFactory = SSLContext.getInstance("TLS").also {
        it.init(null, arrayOf(this), null)
    }.socketFactory

    override fun checkServerTrusted(chain: Array<X509Certificate>, authType: String) {
        val leaf = chain.first()
        if (CertificatePinner.pin(leaf) != pinSha256) throw CertificateException("The key is not the pinned one")
        // Path validation skips the dates of a certificate that is its own anchor.
        leaf.checkValidity()
        chains.checkServerTrusted(chain, authType)
    }

    override fun checkClientTrusted(chain: Array<X509Certificate>, authType: String): Unit =
        throw CertificateException("Not a server")

    override fun getAcceptedIssuers(): Array<X509Certificate> = chains.acceptedIssuers

    private fun chainValidator(anchor: X509Certificate?): X509TrustManager {
        val anchors =
            anchor?.let {
                KeyStore.getInstance(KeyStore.getDefaultType()).apply {
                    load(null)
                    setCertificateEntry("computer", it)
                }
            }
        val factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm())
        factory.init(anchors)
        return factory.trustManagers.filterIsInstance<X509TrustManager>().first()
    }
}

fun parseCertificate(pem: String): X509Certificate = CertificateFactory.getInstance(
    "X.509",
).generateCertificates(pem.byteInputStream()).singleOrNull() as? X509Certificate
    ?: throw CertificateException("Not exactly one certificate")

/** A handshake that was merely cut is an SSL exception as well, but has no certificate among its causes. */
internal fun Throwable.isFailedIdentityCheck(): Boolean =
    generateSequence(this) { it.cause }.any { it is CertificateException || it is SSLPeerUnverifiedException }
