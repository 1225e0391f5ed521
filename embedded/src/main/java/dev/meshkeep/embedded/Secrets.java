package dev.meshkeep.embedded;

import java.security.SecureRandom;
import java.util.HexFormat;

/** Generated passwords and tokens. */
public final class Secrets {
    private static final SecureRandom RANDOM = new SecureRandom();

    private Secrets() {}

    /** 192 random bits in hexadecimal, which needs no quoting in a URL, a shell or a JAAS line. */
    public static String generate() {
        byte[] bytes = new byte[24];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
