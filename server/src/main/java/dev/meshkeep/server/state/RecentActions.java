package dev.meshkeep.server.state;

import dev.meshkeep.history.replay.Erasures;
import dev.meshkeep.orchestrator.service.MeshEvent;
import dev.meshkeep.server.data.ErasedKeys;
import dev.meshkeep.server.http.AuditEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The latest admin actions on this instance, for the timeline. Any thread may call. */
public final class RecentActions implements Consumer<AuditEntry> {
    private static final int KEPT = 200;
    /** They change nothing. Each mark stands where no text of the caller's can. */
    private static final Pattern DRY_RUN =
            Pattern.compile("(?s)POST /api/tools/(rollback[^\n]*\n.*, dry run|edit-many[^\n]*\na dry run on .*)");

    private final List<MeshEvent> events = new ArrayList<>();
    private long id;

    @Override
    public synchronized void accept(AuditEntry entry) {
        boolean done = entry.status() < 400;
        // Orders reach every instance's timeline through the assignments topic, and signing in changes nothing.
        if (done && entry.action().matches("POST /api/(workers|containers|session).*")) return;
        if (DRY_RUN.matcher(entry.action() + "\n" + entry.detail()).matches()) return;
        String what = entry.action().replaceFirst("^POST /api/(tools/)?", "").replace('/', ' ');
        String text = "%s by %s%s".formatted(what, entry.caller(), done ? "" : " failed with HTTP " + entry.status());
        events.add(0, new MeshEvent(--id, entry.at(), "admin", "", text, entry.detail()));
        if (events.size() > KEPT) events.remove(KEPT);
    }

    public synchronized void erase(Erasures erasures) {
        events.replaceAll(was -> new MeshEvent(
                was.id(),
                was.at(),
                was.kind(),
                was.worker(),
                was.text(),
                ErasedKeys.removeFrom(was.detail(), was.at(), erasures)));
    }

    synchronized List<MeshEvent> events() {
        return List.copyOf(events);
    }
}
