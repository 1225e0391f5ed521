package dev.meshkeep.server.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.log.Members;
import dev.meshkeep.client.Holding;
import dev.meshkeep.client.WatchedEntity;
import dev.meshkeep.client.WorkerAddress;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.query.engine.FieldCatalog;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.schemas.event.Motion;
import dev.meshkeep.schemas.watch.Copy;
import dev.meshkeep.schemas.watch.Views;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes one connection's events until it ends. Entities are decoded here, so a slow reader costs only its own thread. */
final class EventWriter {
    /** A write is the only way to find that a reader has gone. */
    private static final Duration HEARTBEAT = Duration.ofSeconds(1);

    private final OutputStream out;
    private final boolean holdersOnly;
    private final Members members;
    private final Supplier<FieldCatalog> catalogs;
    private FieldCatalog catalog;

    /** Whatever a batch's entities refer to was declared before the batch was taken, so one look is enough for it. */
    private boolean refreshed;

    EventWriter(OutputStream out, boolean holdersOnly, Members members, Supplier<FieldCatalog> catalogs) {
        this.out = new BufferedOutputStream(out, 32 << 10);
        this.holdersOnly = holdersOnly;
        this.members = members;
        this.catalogs = catalogs;
        catalog = catalogs.get();
    }

    void follow(Streams.Connection connection) throws IOException, InterruptedException {
        write("", "open", Map.of("connection", connection.id()));
        out.flush();
        for (List<Backlog.Entry> batch; (batch = connection.backlog().take(connection.id(), HEARTBEAT)) != null; ) {
            refreshed = false;
            if (batch.isEmpty()) out.write(":\n\n".getBytes(UTF_8));
            for (Backlog.Entry entry : batch) write(connection.eventId(entry.after()), entry.news());
            out.flush();
        }
        Backlog.Refused refusal = connection.backlog().refusal();
        if (refusal != null) write("", "refused", Map.of("error", refusal.why()));
        out.flush();
    }

    private void write(String id, Backlog.News news) throws IOException {
        if (news instanceof Backlog.Shown shown) {
            Copy copy = shown.copy();
            if (holdersOnly) write(id, "holder", new Holding(copy.key(), holderOf(copy)));
            else write(id, "entity", entityOf(copy));
        } else if (news instanceof Backlog.Gone gone) {
            write(
                    id,
                    "gone",
                    Map.of(
                            "key",
                            gone.key(),
                            "why",
                            gone.cause() == Views.Cause.DELETED
                                    ? "DESTROYED"
                                    : gone.cause().name()));
        } else if (news instanceof Backlog.Ready ready) {
            write(id, "ready", Map.of("updates", ready.updates()));
        } else {
            write(id, "reset", Map.of());
        }
    }

    /** JSON escapes line ends, so no text of a user's can begin an event. */
    private void write(String id, String name, Object data) throws IOException {
        out.write(((id.isEmpty() ? "" : "id: " + id + "\n") + "event: " + name + "\ndata: ").getBytes(UTF_8));
        out.write(RecordJson.MAPPER.writeValueAsBytes(data));
        out.write("\n\n".getBytes(UTF_8));
    }

    private WatchedEntity entityOf(Copy copy) {
        Entity entity = copy.entity();
        Location at = entity.getLocation();
        Motion m = entity.getMotion();
        Map<String, @Nullable Object> fields = fieldsOf(entity);
        if (fields == null && refresh()) fields = fieldsOf(entity);
        return new WatchedEntity(
                copy.key(),
                entity.getTypeName(),
                entity.getName(),
                at.getScope(),
                at.getCarrier().isEmpty() ? at.getContainer() : "",
                at.getCarrier(),
                List.of(m.getX(), m.getY(), m.getZ()),
                List.of(m.getQx(), m.getQy(), m.getQz(), m.getQw()),
                List.of(m.getVx(), m.getVy(), m.getVz()),
                holderOf(copy),
                copy.version(),
                fields == null,
                fields == null ? Map.of() : fields);
    }

    private @Nullable Map<String, @Nullable Object> fieldsOf(Entity entity) {
        return catalog.fieldsOf(entity.getTypeName(), entity.getState().duplicate(), field -> true);
    }

    private @Nullable WorkerAddress holderOf(Copy copy) {
        if (copy.holder() == 0) return null;
        if (members.find(copy.holder()) == null) refresh();
        Member member = members.find(copy.holder());
        return member == null ? null : new WorkerAddress(member.getWorker(), member.getAddress());
    }

    private boolean refresh() {
        if (refreshed) return false;
        members.refresh();
        catalog = catalogs.get();
        refreshed = true;
        return true;
    }
}
