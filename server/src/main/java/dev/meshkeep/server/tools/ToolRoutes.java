package dev.meshkeep.server.tools;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.request.ConflictException;
import dev.meshkeep.server.http.Role;
import dev.meshkeep.server.http.Router;
import dev.meshkeep.server.http.Routes;
import dev.meshkeep.server.store.StoreRoutes;
import io.javalin.http.Handler;
import io.javalin.http.HttpStatus;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;

/** The routes under {@code /api/tools} and {@code /api/messages}. */
public final class ToolRoutes implements Routes {
    private static final String BASE = "/api/tools/";

    /** Each of these keeps a table of every key in memory, and reads the whole log. */
    private static final int WHOLE_WORLD_JOBS = 2;

    private final Semaphore wholeWorldJobs = new Semaphore(WHOLE_WORLD_JOBS);
    private final Browsing browsing;
    private final Pasts pasts;
    private final Changes changes;
    private final Submissions submissions;
    private final MessageLists messages;
    private final BulkRoutes worlds;
    private final RollbackRoute rollback;
    private final BulkEditRoute bulkEdit;

    public ToolRoutes(Toolbox tools) {
        browsing = new Browsing(tools);
        pasts = new Pasts(tools);
        changes = new Changes(tools);
        submissions = new Submissions(tools);
        messages = new MessageLists(tools);
        worlds = new BulkRoutes(tools);
        rollback = new RollbackRoute(tools, new DryRuns());
        bulkEdit = new BulkEditRoute(tools);
    }

    @Override
    public void addTo(Router router) {
        router.answer(ConflictException.class, HttpStatus.CONFLICT);
        BiConsumer<String, Handler> read =
                (path, handler) -> router.get(BASE + path, Role.READ, StoreRoutes.checked(handler));
        BiConsumer<String, Handler> write =
                (path, handler) -> router.post(BASE + path, Role.ADMIN, StoreRoutes.checked(handler));
        read.accept("status", browsing::status);
        read.accept("world", browsing::world);
        read.accept("entities", browsing::entities);
        read.accept("entity", browsing::entity);
        read.accept("count", browsing::count);
        read.accept("types", browsing::types);
        read.accept("history", limitedIfSnapshots(pasts::history));
        read.accept("message", limitedIfSnapshots(pasts::message));
        read.accept("replay", limited(worlds::replay));
        read.accept("export", limited(worlds::export));
        router.get(BASE + "audit", Role.ADMIN, StoreRoutes.checked(browsing::audit));
        write.accept("edit", changes::edit);
        write.accept("edit-many", bulkEdit::handle);
        write.accept("delete", changes::delete);
        write.accept("release", changes::release);
        write.accept("erase", changes::erase);
        write.accept("rollback", limited(rollback::handle));
        write.accept("import", worlds::load);
        write.accept("snapshot", limited(worlds::snapshot));
        write.accept("postgres/rebuild", worlds::rebuildProjection);

        router.post("/api/messages", Role.SEND, StoreRoutes.checked(submissions::send));
        router.get("/api/messages", Role.READ, StoreRoutes.checked(messages::waiting));
        router.get("/api/messages/outcome", Role.READ, StoreRoutes.checked(submissions::outcome));
        router.get("/api/messages/dead", Role.READ, StoreRoutes.checked(messages::deadLetters));
        router.post("/api/messages/retry", Role.ADMIN, StoreRoutes.checked(request -> messages.decide(request, true)));
        router.post(
                "/api/messages/discard", Role.ADMIN, StoreRoutes.checked(request -> messages.decide(request, false)));
    }

    private Handler limitedIfSnapshots(Handler handler) {
        return request -> (Pasts.readsSnapshots(request) ? limited(handler) : handler).handle(request);
    }

    private Handler limited(Handler handler) {
        return request -> {
            if (!wholeWorldJobs.tryAcquire()) {
                throw new UnavailableException(
                        "%d replays, exports or rollbacks are under way; try again later".formatted(WHOLE_WORLD_JOBS));
            }
            try {
                handler.handle(request);
            } finally {
                wholeWorldJobs.release();
            }
        };
    }
}
