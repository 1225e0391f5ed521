package dev.meshkeep.server.dashboard;

import dev.meshkeep.server.http.HttpError;
import dev.meshkeep.server.http.Role;
import dev.meshkeep.server.http.Router;
import dev.meshkeep.server.http.Routes;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The dashboard's page, scripts and styles, which hold no data and need no token. */
public final class DashboardFiles implements Routes {
    /** Trusted Types with no policy make the browser refuse to turn any string into markup or script. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'; trusted-types 'none'";

    private static final Pattern NAME = Pattern.compile("(?:[a-z-]+/)?[a-z-]+\\.(html|js|css|svg)");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

    @Override
    public void addTo(Router router) {
        router.get("/", Role.ANYONE, request -> send(request, "index.html"));
        router.get("/ui/<name>", Role.ANYONE, request -> send(request, request.pathParam("name")));
    }

    private static void send(Context request, String name) throws IOException {
        Matcher parts = NAME.matcher(name);
        try (InputStream file = parts.matches() ? DashboardFiles.class.getResourceAsStream(name) : null) {
            if (file == null) throw new HttpError(HttpStatus.NOT_FOUND, "the dashboard has no such file");
            request.contentType(TYPES.get(parts.group(1)) + "; charset=utf-8")
                    .header("Content-Security-Policy", POLICY)
                    .header("Cross-Origin-Opener-Policy", "same-origin")
                    .header("Referrer-Policy", "no-referrer")
                    .header("Cache-Control", "no-cache")
                    .result(file.readAllBytes());
        }
    }
}
