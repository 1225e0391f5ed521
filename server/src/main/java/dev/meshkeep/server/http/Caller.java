package dev.meshkeep.server.http;

import io.javalin.http.Context;
import java.util.Objects;

/**
 * Who made a request.
 *
 * @param name tells the tokens of a role apart without revealing them, the name that the token was given, or else one like {@code admin#2}
 */
public record Caller(String name, Role role) {
    private static final Caller ANONYMOUS = new Caller("anonymous", Role.ANYONE);

    public static Caller of(Context request) {
        return Objects.requireNonNullElse(request.attribute(Caller.class.getName()), ANONYMOUS);
    }

    void attachTo(Context request) {
        request.attribute(Caller.class.getName(), this);
    }
}
