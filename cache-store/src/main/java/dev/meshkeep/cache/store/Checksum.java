package dev.meshkeep.cache.store;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;

/** The SHA-256 of an object, as 64 lower-case hex digits. */
public record Checksum(String hex) {
    static final int LENGTH = 32;

    private static final Pattern DIGITS = Pattern.compile("[0-9a-fA-F]{64}");

    /** Takes either letter case, and throws an {@link IllegalArgumentException} for anything but 64 hex digits. */
    public Checksum {
        if (!DIGITS.matcher(hex).matches()) {
            throw new IllegalArgumentException("a checksum is the body's SHA-256 as 64 hex digits");
        }
        hex = hex.toLowerCase(Locale.ROOT);
    }

    /** Hashes the bytes. */
    public static Checksum of(byte[] bytes) {
        return fromDigest(newDigest().digest(bytes));
    }

    static Checksum fromDigest(byte[] digest) {
        return new Checksum(HexFormat.of().formatHex(digest));
    }

    static MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java runtime has SHA-256", e);
        }
    }

    byte[] digest() {
        return HexFormat.of().parseHex(hex);
    }

    @Override
    public String toString() {
        return hex;
    }
}
