import com.android.apksig.ApkSigner;
import com.android.apksig.ApkVerifier;
import com.android.apksig.KeyConfig;
import java.io.File;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Aligns and signs an APK with apksig, the library behind the SDK's apksigner, and verifies the result.
 *
 * <p>Arguments: the unsigned APK, the signed one, the keystore, and the key's alias if the keystore holds several. The
 * password comes from the environment, since other users can read a command line.
 */
class Signer {
    public static void main(String[] arguments) throws Exception {
        var signed = new File(arguments[1]);
        var signer = signer(new File(arguments[2]), arguments.length > 3 ? arguments[3] : null);
        new ApkSigner.Builder(List.of(signer))
                .setInputApk(new File(arguments[0]))
                .setOutputApk(signed)
                .setV1SigningEnabled(false)
                .setAlignmentPreserved(false)
                .build()
                .sign();
        var verdict = new ApkVerifier.Builder(signed).build().verify();
        if (!verdict.isVerified()) {
            throw refuse("The signature does not verify: " + verdict.getAllErrors());
        }
    }

    static ApkSigner.SignerConfig signer(File file, String alias) {
        var password = System.getenv("DSHM_KEYSTORE_PASSWORD").toCharArray();
        try {
            var store = KeyStore.getInstance(file, password);
            var aliases = Collections.list(store.aliases());
            var chosen = alias == null && aliases.size() == 1 ? aliases.getFirst() : alias;
            if (chosen == null || !(store.getKey(chosen, password) instanceof PrivateKey key)) {
                throw refuse("Name the alias of a private key. " + file + " holds " + aliases + ".");
            }
            var chain = Arrays.stream(store.getCertificateChain(chosen)).map(X509Certificate.class::cast).toList();
            return new ApkSigner.SignerConfig.Builder(chosen, new KeyConfig.Jca(key), chain).build();
        } catch (IOException | GeneralSecurityException error) {
            throw refuse("Cannot read " + file + ": " + error.getMessage() + ". Check it and its password.");
        }
    }

    static Error refuse(String reason) {
        System.err.println(reason);
        System.exit(1);
        return new AssertionError();
    }
}
