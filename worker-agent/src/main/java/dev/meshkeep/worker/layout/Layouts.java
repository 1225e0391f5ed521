package dev.meshkeep.worker.layout;

import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.state.StateSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The types of one build. */
public final class Layouts {
    private final List<Layout> all;
    private final Map<String, Layout> byName = new HashMap<>();
    private final Map<Integer, Layout> byId = new HashMap<>();

    public Layouts(List<Layout> layouts) {
        all = List.copyOf(layouts);
        for (Layout layout : all) {
            for (String name : layout.names()) {
                if (byName.put(name, layout) != null) throw new IllegalArgumentException("two types are named " + name);
            }
            if (layout.id() != Layout.NO_ID && byId.put(layout.id(), layout) != null) {
                throw new IllegalArgumentException("two types have the id " + layout.id());
            }
        }
    }

    /** Refuses a type that was not registered, whose entities this worker could not restore. */
    @SuppressWarnings("ReferenceEquality") // A type is the object that was built.
    public Layout require(Layout layout) {
        if (byName.get(layout.name()) != layout) {
            throw new IllegalArgumentException(
                    "the type %s is not registered; pass it to the builder's types(...)".formatted(layout.name()));
        }
        return layout;
    }

    /** The type of a record. Ids shift when a list of prefabs is reordered, so the name decides if there is one. */
    public Layout of(Entity record) {
        Layout layout =
                record.getTypeName().isEmpty() ? byId.get(record.getTypeId()) : byName.get(record.getTypeName());
        if (layout == null) {
            throw new IllegalArgumentException(
                    "this build has no type '%s' (id %d)".formatted(record.getTypeName(), record.getTypeId()));
        }
        return layout;
    }

    public List<Layout> all() {
        return all;
    }

    /** Those of the stored fields and of the fields that only travel. */
    public List<StateSchema> schemas() {
        return all.stream()
                .flatMap(layout -> layout.travelling().isEmpty()
                        ? Stream.of(layout.state())
                        : Stream.of(layout.state(), layout.travelling()))
                .map(StateLayout::schema)
                .toList();
    }
}
