package dev.meshkeep.history.replay;

import dev.meshkeep.checkpoint.log.Version;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The world at one moment, for those who want only a few of its entities. For one thread. */
public interface WorldIndex extends AutoCloseable {
    Origin origin();

    /** As {@link World#leftOut}. */
    List<Version> leftOut();

    /** What the selection names for its own sake. */
    Set<String> selected();

    /** What rides directly in any of these. */
    Set<String> cargoOf(Set<String> carriers);

    boolean has(String key);

    /** Meets those of some entities and messages that exist. */
    void load(Set<String> keys, Consumer<Row> action);

    /** Some keys, with their cargo to any depth. */
    default Set<String> withCargo(Set<String> keys) {
        Set<String> all = new HashSet<>(keys);
        for (Set<String> last = keys; !last.isEmpty(); )
            last = cargoOf(last).stream().filter(all::add).collect(Collectors.toSet());
        return all;
    }

    @Override
    void close();
}
