package dev.meshkeep.server.state;

import dev.meshkeep.orchestrator.planner.Snapshot;
import dev.meshkeep.orchestrator.service.OrchestratorService;
import dev.meshkeep.server.http.Router;
import dev.meshkeep.server.http.Routes;
import io.javalin.websocket.WsCloseContext;
import io.javalin.websocket.WsCloseStatus;
import io.javalin.websocket.WsContext;
import java.net.URI;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.websocket.api.Session;
import org.eclipse.jetty.websocket.api.StatusCode;

/** {@code /api/lifeline/INCARNATION}: one idle WebSocket for each worker, whose sudden end tells of a crash. */
public final class LifelineRoute implements Routes {
    private static final String PATH = "/api/lifeline/";
    /** Several of a worker's pings. This end then closes with GOING_AWAY, so a long pause is not taken for a crash. */
    private static final Duration IDLE_LIMIT = Duration.ofSeconds(45);

    private static final int MAX_MESSAGE_BYTES = 128;
    /** Each member has one, and a worker that has been declared dead may still have its last. */
    private static final int MAX_OPEN = 2 * Snapshot.MAX_WORKERS;

    private final OrchestratorService orchestrator;
    private final String key;
    private final Map<Long, Session> open = new ConcurrentHashMap<>();

    public LifelineRoute(OrchestratorService orchestrator, String key) {
        this.orchestrator = orchestrator;
        this.key = key;
    }

    /** The address to which a worker adds its incarnation. */
    public static String urlAt(URI service) {
        return service.toString().replaceFirst("^http", "ws").replaceFirst("/*$", PATH);
    }

    public int count() {
        return open.size();
    }

    @Override
    public void addTo(Router router) {
        router.socket(PATH + "{incarnation}", key, socket -> {
            socket.onConnect(this::opened);
            socket.onClose(this::closed);
            socket.onError(reportedByItsClose -> {});
        });
    }

    private void opened(WsContext socket) {
        long incarnation = incarnationOf(socket);
        if (open.size() >= MAX_OPEN || !orchestrator.lifelineOpened(incarnation)) {
            socket.closeSession(
                    WsCloseStatus.TRY_AGAIN_LATER, "this instance takes no lifeline of that incarnation now");
            return;
        }
        socket.session.setIdleTimeout(IDLE_LIMIT);
        socket.session.setMaxTextMessageSize(MAX_MESSAGE_BYTES);
        socket.session.setMaxBinaryMessageSize(MAX_MESSAGE_BYTES);
        Session earlier = open.put(incarnation, socket.session);
        if (earlier != null) earlier.disconnect();
    }

    private void closed(WsCloseContext socket) {
        long incarnation = incarnationOf(socket);
        boolean askedFor = socket.status() == StatusCode.NORMAL || socket.status() == StatusCode.SHUTDOWN;
        if (open.remove(incarnation, socket.session) && !askedFor) orchestrator.lifelineCut(incarnation);
    }

    /** No worker has incarnation 0. */
    private static long incarnationOf(WsContext socket) {
        String hex = socket.pathParam("incarnation");
        return hex.matches("[0-9a-f]{16}") ? HexFormat.fromHexDigitsToLong(hex) : 0;
    }
}
