package dev.meshkeep.server.tools;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.checkpoint.rule.Ledger;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.history.replay.Row;
import dev.meshkeep.history.replay.World;
import dev.meshkeep.history.versions.State;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Shape;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/** Entities as people want to see them: the store's record, with the state's entries by name and type. */
public record EntityViews(Function<Entity, State> states) {
    public static final int MAX_LISTED = 1_000;

    /** A list ends with the entity that takes its states past this many bytes. */
    private static final int MAX_LISTED_BYTES = 16 << 20;

    /** The first entities of a world in the order of their keys, with where and when it is from. */
    public ObjectNode listOf(World world, int limit) {
        TreeMap<String, Row> first = new TreeMap<>(Ledger.KEY_ORDER);
        AtomicLong count = new AtomicLong();
        AtomicLong bytes = new AtomicLong();
        AtomicReference<String> cutAt = new AtomicReference<>();
        AtomicLong messages = new AtomicLong();
        world.forEach(row -> {
            if (row.isMessage()) {
                if (MessageRecords.isOpen(MessageRecords.messageOf(row.entity()))) messages.incrementAndGet();
                return;
            }
            count.incrementAndGet();
            if (cutAt.get() != null && Ledger.KEY_ORDER.compare(row.key(), cutAt.get()) > 0) return;
            first.put(row.key(), row);
            bytes.addAndGet(row.encoded().length);
            while (first.size() > limit || (first.size() > 1 && bytes.get() > MAX_LISTED_BYTES)) {
                Row last = first.pollLastEntry().getValue();
                bytes.addAndGet(-last.encoded().length);
                cutAt.set(last.key());
            }
        });
        ObjectNode list = RecordJson.MAPPER
                .createObjectNode()
                .put("source", world.origin().source())
                .put("at", world.origin().asOf())
                .put("count", count.get())
                .put("messages", messages.get());
        ArrayNode torn = list.putArray("leftOut");
        world.leftOut().stream()
                .map(version -> version.record().getTransaction().getId())
                .distinct()
                .limit(MAX_LISTED)
                .forEach(torn::add);
        ArrayNode entities = list.putArray("entities");
        first.values().forEach(row -> entities.add(of(new StoredEntity(row.key(), row.record()))));
        return list;
    }

    ObjectNode of(StoredEntity stored) {
        Entity entity = stored.record().getEntity();
        State state = states.apply(entity);
        ObjectNode view = RecordJson.MAPPER.createObjectNode();
        view.set("record", withoutState(stored));
        view.put("stateBytes", entity.getState().remaining());
        view.set("fields", RecordJson.MAPPER.valueToTree(state.fields()));
        return view.put("problem", state.problem());
    }

    /** With the layout of each field that is declared. */
    ObjectNode withShapes(StoredEntity stored) {
        State state = states.apply(stored.record().getEntity());
        Map<String, Shape> shapes = new HashMap<>();
        for (State.Field field : state.fields()) {
            Shape shape = state.shapeOf(field.name());
            if (field.declared() && shape != null) shapes.put(field.name(), shape);
        }
        return of(stored).putPOJO("shapes", TypeViews.ShapeView.of(shapes));
    }

    static ObjectNode withoutState(StoredEntity stored) {
        return RecordJson.toJson(stored).without("state");
    }
}
