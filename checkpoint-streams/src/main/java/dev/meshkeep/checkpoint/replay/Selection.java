package dev.meshkeep.checkpoint.replay;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.Places;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A part of the world: all of it, a scope, a container or an entity, always with cargo to any depth. */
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

    /** The selected part of a world. Finding cargo takes one pass over the world for each level of it. */
    public World of(World world) {
        if (kind == Kind.WORLD) return world;
        if (kind == Kind.SCOPE) return world.only(this::names);
        Set<String> keys = new HashSet<>();
        int before;
        do {
            before = keys.size();
            world.forEach(row -> {
                if (names(row) || keys.contains(row.entity().getLocation().getCarrier())) keys.add(row.key());
            });
        } while (keys.size() > before);
        return world.only(row -> keys.contains(row.key()));
    }

    private boolean names(Row row) {
        return switch (kind) {
            case WORLD -> true;
            case SCOPE -> row.entity().getLocation().getScope().equals(name);
            case CONTAINER -> Places.of(row.entity().getLocation()).equals(Places.container(name));
            case ENTITY -> row.key().equals(name);
        };
    }
}
