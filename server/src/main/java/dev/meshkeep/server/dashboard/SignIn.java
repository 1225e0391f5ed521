package dev.meshkeep.server.dashboard;

import dev.meshkeep.server.http.AuditEntry;
import dev.meshkeep.server.http.Caller;
import dev.meshkeep.server.http.HttpError;
import dev.meshkeep.server.http.Role;
import dev.meshkeep.server.http.Router;
import dev.meshkeep.server.http.Routes;
import dev.meshkeep.server.http.Tokens;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;

/**
 * Single-use links, each of which a browser trades for an admin token of its own. The page sends its token in a header
 * and there is no cookie, so a request that another site causes carries no authority. Links and their sessions are
 * known to this instance alone, and end with it.
 */
public final class SignIn implements Routes {

    private static final int MAX_OPEN = 1_000;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Tokens tokens;
    private final Duration linkLife;
    private final Duration sessionLife;
    private final BiConsumer<Duration, Runnable> timer;
    /** Who asked for each unused code. */
    private final Map<String, String> codes = new ConcurrentHashMap<>();

    private final Set<Caller> sessions = ConcurrentHashMap.newKeySet();
    private final AtomicInteger begun = new AtomicInteger();

    public SignIn(Tokens tokens, Duration linkLife, Duration sessionLife) {
        this(tokens, linkLife, sessionLife, SignIn::after);
    }

    SignIn(Tokens tokens, Duration linkLife, Duration sessionLife, BiConsumer<Duration, Runnable> timer) {
        this.tokens = tokens;
        this.linkLife = linkLife;
        this.sessionLife = sessionLife;
        this.timer = timer;
    }

    /** A new link, from the server's root. Its code is in the fragment, which reaches no log, proxy or referrer. */
    public String newLink(String by) {
        if (codes.size() + sessions.size() >= MAX_OPEN) {
            throw new HttpError(
                    HttpStatus.TOO_MANY_REQUESTS, MAX_OPEN + " links and sessions are open; sign in with a token");
        }
        String code = secret();
        codes.put(code, by);
        timer.accept(linkLife, () -> codes.remove(code));
        return "/#code=" + code;
    }

    @Override
    public void addTo(Router router) {
        router.post("/api/session/link", Role.ADMIN, request -> {
            Caller caller = Caller.of(request);
            // A session could otherwise renew itself for ever.
            if (sessions.contains(caller))
                throw new HttpError(HttpStatus.FORBIDDEN, "a link needs an admin token, not a session");
            answer(request, Map.of("path", newLink(caller.name())));
        });
        router.post("/api/session", Role.ANYONE, this::redeem);
        router.get(
                "/api/session",
                Role.READ,
                request -> answer(
                        request,
                        Map.of(
                                "name",
                                Caller.of(request).name(),
                                "role",
                                Caller.of(request).role().toString())));
        router.post("/api/session/end", Role.READ, request -> {
            end(Caller.of(request));
            answer(request, Map.of("ok", true));
        });
    }

    private void redeem(Context request) {
        String by = codes.remove(String.valueOf(request.header("X-Meshkeep-Code")));
        if (by == null) throw new HttpError(HttpStatus.UNAUTHORIZED, "this link has been used, or has expired");
        Caller caller = new Caller("%s/browser#%s".formatted(by, begun.incrementAndGet()), Role.ADMIN);
        String token = secret();
        tokens.add(token, caller);
        sessions.add(caller);
        timer.accept(sessionLife, () -> end(caller));
        AuditEntry.describe(request, "signed in with a link, as " + caller.name());
        answer(request, Map.of("token", token));
    }

    private void end(Caller caller) {
        if (sessions.remove(caller)) tokens.remove(caller);
    }

    private static void answer(Context request, Map<String, ?> body) {
        request.header("Cache-Control", "no-store").json(body);
    }

    private static void after(Duration delay, Runnable action) {
        CompletableFuture.delayedExecutor(delay.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                .execute(action);
    }

    private static String secret() {
        byte[] bytes = new byte[20];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
