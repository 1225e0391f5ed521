package dev.meshkeep.history.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Location;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A part of the world: all of it, a scope, a container or an entity, always with cargo to any depth, and the messages for all of them. */
public record Selection(Kind kind, String name) {
    public enum Kind {
        WORLD,
        SCOPE,
        CONTAINER,
        ENTITY
    }

    public static final Selection ALL = new Selection(Kind.WORLD, "");

    /** The selection that at most one of the arguments names. The empty scope is the public world. */
    public static Selection of(@Nullable String key, @Nullable String container, @Nullable String scope) {
        if (Stream.of(key, container, scope).filter(Objects::nonNull).count() > 1) {
            throw new IllegalArgumentException("name only one of a key, a container and a scope");
        }
        if (key != null) return new Selection(Kind.ENTITY, Limits.checkKey("key", key));
        if (container != null) return new Selection(Kind.CONTAINER, Limits.checkKey("container id", container));
        return scope == null ? ALL : new Selection(Kind.SCOPE, Limits.checkText("scope", scope));
    }

    /** The selected part of a world. Finding cargo and recipients takes one more pass over it. */
    public World of(World world) {
        if (kind == Kind.WORLD) return world;
        if (kind == Kind.SCOPE) return inScope(world);
        Deque<String> found = new ArrayDeque<>();
        Map<String, List<String>> cargo = new HashMap<>();
        world.forEach(row -> {
            Location at = row.entity().getLocation();
            if (names(row.key(), at)) found.add(row.key());
            if (!at.getCarrier().isEmpty())
                cargo.computeIfAbsent(at.getCarrier(), carrier -> new ArrayList<>())
                        .add(row.key());
        });
        Set<String> keys = new HashSet<>();
        while (!found.isEmpty()) {
            String key = found.pop();
            if (keys.add(key)) found.addAll(cargo.getOrDefault(key, List.of()));
        }
        if (kind == Kind.ENTITY) keys.add(name);
        return world.only(row -> keys.contains(MessageRecords.subjectOf(row.key())));
    }

    private World inScope(World world) {
        KeyTable keys = new KeyTable();
        world.forEach(row -> {
            if (names(row.key(), row.entity().getLocation())) keys.put(row.key().getBytes(UTF_8), 0, true);
        });
        return world.only(
                row -> keys.isMarked(MessageRecords.subjectOf(row.key()).getBytes(UTF_8)));
    }

    /** False only where the entity is sure to be outside, whatever the others are. */
    boolean mayHave(String key, Location at) {
        return MessageRecords.isKey(key)
                || names(key, at)
                || (kind != Kind.SCOPE && !at.getCarrier().isEmpty());
    }

    /** Whether it selects an entity for its own sake, and not as cargo. */
    public boolean names(String key, Location at) {
        return switch (kind) {
            case WORLD -> true;
            case SCOPE -> at.getScope().equals(name) && !MessageRecords.isKey(key);
            case CONTAINER -> at.getCarrier().isEmpty() && at.getContainer().equals(name);
            case ENTITY -> key.equals(name);
        };
    }
}
