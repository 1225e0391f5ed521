package dev.meshkeep.server.http;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import io.javalin.websocket.WsConfig;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.eclipse.jetty.server.Handler.Sequence;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/**
 * The only way to add a route, so that none lacks a role. A handler refuses a request by throwing {@link HttpError}.
 * Admin routes other than GET go into the audit trail.
 */
public final class Router {
    private interface Headers {
        @Nullable
        String get(String name);
    }

    public static final String NEBULA_TOKEN = "X-Nebula-Token";

    private static final String BEARER = "Bearer ";

    private final RoutesConfig routes;
    private final Tokens tokens;
    private final Sequence direct;

    Router(RoutesConfig routes, Sequence direct, Tokens tokens) {
        this.direct = direct;
        this.routes = routes;
        this.tokens = tokens;
    }

    public void get(String path, Role role, Handler handler) {
        add(HandlerType.GET, path, role, handler);
    }

    public void post(String path, Role role, Handler handler) {
        add(HandlerType.POST, path, role, handler);
    }

    /** A route whose refusals, that of a lesser role included, pass through a function before they are sent. */
    public void post(String path, Role role, Handler handler, BiFunction<Context, HttpError, HttpError> onRefusal) {
        Handler guarded = guarded(HandlerType.POST, role, handler);
        routes.addHttpHandler(HandlerType.POST, path, request -> {
            try {
                guarded.handle(request);
            } catch (HttpError refusal) {
                throw onRefusal.apply(request, refusal);
            }
        });
    }

    /** Names where {@link AuditEntry#begin} writes. If that throws, the action is not taken. */
    public void auditAhead(Consumer<AuditEntry> trail) {
        routes.before(request -> AuditEntry.writeAheadTo(trail, request));
    }

    public void put(String path, Role role, Handler handler) {
        add(HandlerType.PUT, path, role, handler);
    }

    public void add(HandlerType method, String path, Role role, Handler handler) {
        routes.addHttpHandler(method, path, guarded(method, role, handler));
    }

    private Handler guarded(HandlerType method, Role role, Handler handler) {
        return request -> {
            if (role != Role.ANYONE) {
                authenticate(request::header).attachTo(request);
            }
            if (role == Role.ADMIN && !method.equals(HandlerType.GET)) {
                AuditEntry.describe(request, "");
            }
            require(request, role);
            handler.handle(request);
        };
    }

    /**
     * Adds a handler that sees each request before Javalin does, for traffic that must hold no server thread. It has to
     * call {@link #authorize} for every request that it takes.
     */
    public void addDirect(org.eclipse.jetty.server.Handler handler) {
        direct.addHandler(handler);
    }

    /** Adds a WebSocket for callers with a key of its own, in place of a role's token. */
    public void socket(String path, String key, Consumer<WsConfig> socket) {
        Tokens only = new Tokens(Map.of(Role.WORKER, List.of(key)));
        routes.wsBeforeUpgrade(path, request -> {
            String presented = presentedToken(request::header);
            if (presented == null || only.identify(presented).isEmpty())
                throw new HttpError(HttpStatus.UNAUTHORIZED, "the key is wrong");
        });
        routes.ws(path, socket);
    }

    /** Throws an {@link HttpError} unless a direct handler's request has a token with the role. */
    public void authorize(Request request, Role role) {
        require(authenticate(request.getHeaders()::get), role);
    }

    /** Answers with a status, and the exception's message, whenever any handler throws an exception of this type. */
    public void answer(Class<? extends Exception> type, HttpStatus status) {
        routes.exception(
                type,
                (failure, request) -> ErrorReplies.send(
                        request,
                        status.getCode(),
                        Objects.requireNonNullElse(failure.getMessage(), status.getMessage())));
    }

    /** Refuses the request unless its caller has the role: for a parameter that needs more than its route does. */
    public static void require(Context request, Role role) {
        require(Caller.of(request), role);
    }

    private static void require(Caller caller, Role role) {
        Role held = caller.role();
        if (!held.includes(role)) {
            throw new HttpError(
                    HttpStatus.FORBIDDEN, "this needs the %s role, and the token has %s".formatted(role, held));
        }
    }

    private Caller authenticate(Headers headers) {
        String token = presentedToken(headers);
        if (token == null) {
            throw new HttpError(HttpStatus.UNAUTHORIZED, "send a token in X-Nebula-Token or as Authorization: Bearer");
        }
        return tokens.identify(token).orElseThrow(() -> new HttpError(HttpStatus.UNAUTHORIZED, "the token is wrong"));
    }

    private static @Nullable String presentedToken(Headers headers) {
        String token = headers.get(NEBULA_TOKEN);
        if (token != null) {
            return token;
        }
        String authorization = headers.get("Authorization");
        return authorization != null && authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())
                ? authorization.substring(BEARER.length()).strip()
                : null;
    }
}
