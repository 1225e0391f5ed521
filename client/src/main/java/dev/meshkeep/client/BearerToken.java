package dev.meshkeep.client;

/** What the service takes as a token. */
public final class BearerToken {
    private BearerToken() {}

    /** Refuses a token that no header can hold. An HTTP client would quote it in its own complaint. */
    public static String checked(String what, String token) {
        if (!token.matches("[!-~]+")) {
            throw new IllegalArgumentException(what + " must be printable ASCII without spaces, to fit in a header");
        }
        return token;
    }
}
