package dev.dshmobile.runtime.network

import android.content.Context
import android.security.net.config.ManifestConfigSource
import android.security.net.config.SystemCertificateSource
import org.robolectric.util.ReflectionHelpers.setField
import java.io.File
import java.security.KeyStore

/** Makes the platform's default trust what the app's network security config says. The phone has no public roots. */
object Trust {
    private const val PASSWORD = "certificates"

    fun follow(context: Context, systemAuthorities: File) {
        setField(SystemCertificateSource.getInstance(), "mDir", systemAuthorities)
        // JKS, because PKCS12 would spend a tenth of a second on deriving keys.
        val store = KeyStore.getInstance("JKS").apply { load(null) }
        ManifestConfigSource(context).defaultConfig.trustAnchors.forEachIndexed { index, anchor ->
            store.setCertificateEntry("anchor-$index", anchor.certificate)
        }
        val file = File.createTempFile("trust", ".jks")
        file.outputStream().use { store.store(it, PASSWORD.toCharArray()) }
        System.setProperty("javax.net.ssl.trustStore", file.path)
        System.setProperty("javax.net.ssl.trustStoreType", store.type)
    }
}
