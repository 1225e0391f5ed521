package dev.meshkeep.checkpoint.log;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** The hash by which tools tell keys and states apart without keeping them. */
public final class Hashes {
    private Hashes() {}

    public static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }
}
