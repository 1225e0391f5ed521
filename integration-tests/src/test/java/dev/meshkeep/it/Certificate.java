package dev.meshkeep.it;

import dev.meshkeep.embedded.Secrets;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A self-signed certificate for the loopback address. Its PKCS #12 file serves as key store and as trust store. */
public record Certificate(Path file, String password) {
    public static Certificate in(Path folder) {
        Certificate made = new Certificate(folder.resolve("server.p12"), Secrets.generate());
        Tool.run(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=meshkeep",
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                made.file.toString(),
                "-storepass",
                made.password));
        return made;
    }

    List<String> trustingOptions() {
        return List.of("-Djavax.net.ssl.trustStore=" + file, "-Djavax.net.ssl.trustStorePassword=" + password);
    }

    HttpClient trustingClient() throws IOException, GeneralSecurityException {
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(KeyStore.getInstance(file.toFile(), password.toCharArray()));
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        return HttpClient.newBuilder().sslContext(tls).build();
    }
}
