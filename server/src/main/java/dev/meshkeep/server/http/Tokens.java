package dev.meshkeep.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.client.BearerToken;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The tokens that the service accepts. A role may have several, so that an old one and a new one can overlap. */
public final class Tokens {
    private static final Pattern NAMED = Pattern.compile("([\\p{L}\\p{N}_.@-]{1,64}) +(\\S+)");

    private final List<Known> known = new CopyOnWriteArrayList<>();

    /** Each entry is a token, or a name, a space and a token. No token has a space, so the two cannot be confused. */
    public Tokens(Map<Role, List<String>> byRole) {
        byRole.forEach((role, entries) -> {
            for (int i = 0; i < entries.size(); i++) {
                Matcher named = NAMED.matcher(entries.get(i));
                add(
                        secretOf(entries.get(i)),
                        new Caller(named.matches() ? named.group(1) : role + "#" + (i + 1), role));
            }
        });
    }

    /** The token of an entry, without its name. */
    public static String secretOf(String entry) {
        Matcher named = NAMED.matcher(entry);
        return named.matches() ? named.group(2) : entry;
    }

    /** Accepts one more token, until the service stops. Any thread may call. */
    public void add(String token, Caller caller) {
        known.add(new Known(BearerToken.checked("the token " + caller.name(), token), caller));
    }

    /** Stops accepting a caller's token. Any thread may call. */
    public void remove(Caller caller) {
        known.removeIf(candidate -> candidate.caller.equals(caller));
    }

    /** Compares digests, and with every token, so that the time taken tells nothing of any token or its length. */
    Optional<Caller> identify(String token) {
        byte[] digest = digest(token);
        return known.stream()
                .filter(candidate -> MessageDigest.isEqual(candidate.digest, digest))
                .map(candidate -> candidate.caller)
                .max(Comparator.comparing(Caller::role));
    }

    private static byte[] digest(String token) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(token.getBytes(UTF_8));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }

    private static final class Known {
        final byte[] digest;
        final Caller caller;

        Known(String token, Caller caller) {
            this.digest = digest(token);
            this.caller = caller;
        }
    }
}
