package dev.meshkeep.history.rollback;

import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.history.archive.Archive;
import dev.meshkeep.history.replay.Erasures;
import dev.meshkeep.history.replay.LogPast;
import dev.meshkeep.history.replay.Origin;
import dev.meshkeep.history.replay.Past;
import dev.meshkeep.history.replay.Selection;
import dev.meshkeep.history.replay.WorldIndex;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.event.Entity;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The world that a rollback goes back to, and the trades since. It keeps what it has read, as play waits for each plan. */
public final class RestorePoint implements AutoCloseable {
    /** What has happened since. Each call tells it as of then. */
    public interface Since {
        /** Meets the versions of atomic saves that were accepted after a time. */
        void atomicSaves(long afterMs, Consumer<Version> action);

        /** Meets the versions of some messages that were accepted after a time, those of each in order. */
        void messages(long afterMs, Set<String> keys, Consumer<Version> action);

        List<FinishedRollback> rollbacks();

        Erasures erasures();
    }

    private final WorldIndex world;
    private final Since since;
    private final boolean knowsEveryTrade;
    private final Set<String> selected;
    private final Map<String, Entity> loaded = new HashMap<>();

    /** @param knowsEveryTrade false if the trades since the world's time are no longer all kept */
    public RestorePoint(WorldIndex world, Since since, boolean knowsEveryTrade) {
        this.world = world;
        this.since = since;
        this.knowsEveryTrade = knowsEveryTrade;
        selected = world.withCargo(world.selected());
    }

    /** Reads the past of a real mesh. */
    public static RestorePoint of(Selection selection, long timeMs, Archive archive, MeshConfig config) {
        Archive.Moment<WorldIndex> moment = archive.indexAt(timeMs, selection);
        WorldIndex world = moment.world();
        try {
            if (moment.past() == null && world.origin().asOf() != timeMs) {
                throw new IllegalArgumentException(
                        "only snapshots reach back to %s; the last one before it is of %s, so ask for exactly that time"
                                .formatted(
                                        Instant.ofEpochMilli(timeMs),
                                        Instant.ofEpochMilli(world.origin().asOf())));
            }
            Past past = Objects.requireNonNullElseGet(moment.past(), () -> new LogPast(config));
            return new RestorePoint(world, new Logged(past, config), moment.past() != null);
        } catch (RuntimeException e) {
            world.close();
            throw e;
        }
    }

    private record Logged(Past past, MeshConfig config) implements Since {
        @Override
        public void atomicSaves(long afterMs, Consumer<Version> action) {
            past.atomicSavesAfter(afterMs, action);
        }

        @Override
        public void messages(long afterMs, Set<String> keys, Consumer<Version> action) {
            past.messagesAfter(afterMs, keys, action);
        }

        @Override
        public List<FinishedRollback> rollbacks() {
            return FinishedRollback.read(config);
        }

        @Override
        public Erasures erasures() {
            return Erasures.read(config);
        }
    }

    Origin origin() {
        return world.origin();
    }

    boolean knowsEveryTrade() {
        return knowsEveryTrade;
    }

    boolean had(String key) {
        return loaded.containsKey(key) || world.has(key);
    }

    /** What was in the selection, and these others, with their cargo to any depth. */
    Map<String, Entity> entities(Set<String> others) {
        Set<String> keys = world.withCargo(others.stream()
                .filter(key -> !selected.contains(key) && had(key))
                .collect(Collectors.toSet()));
        keys.addAll(selected);
        return load(keys);
    }

    /** Some messages as they were, of those that were stored then. */
    Map<String, Entity> messages(Set<String> keys) {
        return load(keys.stream().filter(this::had).collect(Collectors.toSet()));
    }

    /** The last version of each of some messages, of those that have had one since. */
    Map<String, Version> messagesSince(Set<String> keys) {
        long afterMs =
                world.leftOut().stream().mapToLong(torn -> torn.loggedAt() - 1).reduce(origin().asOf(), Math::min);
        Map<String, Version> last = new HashMap<>();
        if (!keys.isEmpty()) since.messages(afterMs, keys, version -> last.put(version.key(), version));
        return last;
    }

    private Map<String, Entity> load(Set<String> keys) {
        MemoryBudget budget = new MemoryBudget();
        if (!loaded.keySet().containsAll(keys)) {
            world.load(keys, row -> loaded.put(row.key(), budget.take(row.entity())));
        }
        Erasures erasures = since.erasures();
        boolean anyErased = erasures.latest() >= origin().asOf();
        return keys.stream()
                .filter(key -> !anyErased || !erasures.cover(key, origin().asOf()))
                .collect(Collectors.toMap(key -> key, loaded::get));
    }

    /** The trades that going back undoes or brings back, once for each member. They can be gone through again and again. */
    Consumer<Consumer<Version>> trades() {
        long afterMs = FinishedRollback.tradesMatterSince(origin().asOf(), since.rollbacks());
        return action -> {
            world.leftOut().forEach(action);
            since.atomicSaves(afterMs, action);
        };
    }

    @Override
    public void close() {
        world.close();
    }
}
