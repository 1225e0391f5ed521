package dev.meshkeep.worker;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.space.Area;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;

/** What a {@link Watch} covers: containers or chunks by id, and single entities by key. */
public record Watched(Set<String> containerIds, Set<String> keys) {
    /** The most containers and keys that all of a worker's watches may have together. */
    public static final int MAX_PER_WORKER = 65_536;

    public static final Watched NOTHING = new Watched(Set.of(), Set.of());

    public Watched {
        containerIds = checked("container id", containerIds);
        keys = checked("key", keys);
    }

    public static Watched areas(Collection<Area> areas) {
        return containers(areas.stream().map(Area::id).toList());
    }

    public static Watched containers(Collection<String> ids) {
        return new Watched(new LinkedHashSet<>(ids), Set.of());
    }

    public static Watched keys(Collection<String> keys) {
        return NOTHING.andKeys(keys);
    }

    public Watched andKeys(Collection<String> more) {
        Set<String> all = new LinkedHashSet<>(keys);
        all.addAll(more);
        return new Watched(containerIds, all);
    }

    public int size() {
        return containerIds.size() + keys.size();
    }

    private static Set<String> checked(String what, Set<String> names) {
        names.forEach(name -> Limits.checkKey(what, name));
        return Collections.unmodifiableSet(new LinkedHashSet<>(names));
    }
}
