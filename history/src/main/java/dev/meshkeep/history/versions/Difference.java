package dev.meshkeep.history.versions;

import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Motion;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One thing that differs between two versions. The record's own fields have their names in the HTTP API, after a dot. */
public record Difference(
        String field, @Nullable Object before, @Nullable Object after) {
    /** Longer entries are shown by their size. */
    private static final int MAX_SHOWN_BYTES = 4_096;

    /** Null stands for an entity that does not exist. */
    public static List<Difference> between(
            @Nullable Entity before, @Nullable Entity after, Function<Entity, State> states) {
        Map<String, Shown> old = before == null ? Map.of() : flatten(before, states.apply(before));
        Map<String, Shown> now = after == null ? Map.of() : flatten(after, states.apply(after));
        Set<String> names = new LinkedHashSet<>(now.keySet());
        names.addAll(old.keySet());
        List<Difference> differences = new ArrayList<>();
        for (String name : names) {
            Shown from = old.getOrDefault(name, Shown.NOTHING);
            Shown to = now.getOrDefault(name, Shown.NOTHING);
            boolean isMereDefault = (before == null && to.isDefault()) || (after == null && from.isDefault());
            if (!from.compared().equals(to.compared()) && !isMereDefault) {
                differences.add(new Difference(name, from.value(), to.value()));
            }
        }
        return differences;
    }

    private record Shown(@Nullable Object value, Object compared) {
        static final Shown NOTHING = new Shown(null, Optional.empty());
        static final Set<Object> DEFAULTS = Set.of("", false, 0, 0L, List.of(0f, 0f, 0f), List.of(0f, 0f, 0f, 1f));

        boolean isDefault() {
            return !(compared instanceof ByteBuffer) && DEFAULTS.contains(compared);
        }
    }

    private static Map<String, Shown> flatten(Entity e, State state) {
        Map<String, Shown> all = new LinkedHashMap<>();
        for (State.Field field : state.fields()) {
            byte[] bytes = Objects.requireNonNull(state.bytesOf(field.name()));
            all.put(
                    field.name(),
                    new Shown(
                            bytes.length > MAX_SHOWN_BYTES ? sizeOf(bytes.length) : field.value(),
                            ByteBuffer.wrap(bytes)));
        }
        if (all.isEmpty() && !state.problem().isEmpty())
            all.put(".state", new Shown(sizeOf(e.getState().remaining()), e.getState()));
        BiConsumer<String, Object> put = (name, value) -> all.put("." + name, new Shown(value, value));
        Location at = e.getLocation();
        Motion m = e.getMotion();
        put.accept("prefabName", e.getTypeName());
        put.accept("prefabId", e.getTypeId());
        put.accept("sceneId", e.getSceneId());
        put.accept("name", e.getName());
        put.accept("scopeKey", at.getScope());
        put.accept("containerId", at.getContainer());
        put.accept("partId", at.getPart());
        put.accept("carrierKey", at.getCarrier());
        put.accept("position", List.of(m.getX(), m.getY(), m.getZ()));
        put.accept("rotation", List.of(m.getQx(), m.getQy(), m.getQz(), m.getQw()));
        put.accept("velocity", List.of(m.getVx(), m.getVy(), m.getVz()));
        put.accept("serverDriven", e.getServerDriven());
        put.accept("owned", e.getOwned());
        put.accept("stowed", e.getStowed());
        put.accept("wreck", e.getWreck());
        return all;
    }

    private static String sizeOf(int bytes) {
        return "(" + bytes + " bytes)";
    }
}
