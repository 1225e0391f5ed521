package dev.meshkeep.history.rollback;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.history.archive.Archive;
import dev.meshkeep.history.replay.Erasures;
import dev.meshkeep.history.replay.KeyTable;
import dev.meshkeep.history.replay.LogPast;
import dev.meshkeep.history.replay.Origin;
import dev.meshkeep.history.replay.Past;
import dev.meshkeep.history.replay.Selection;
import dev.meshkeep.history.replay.World;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Location;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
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

    private final World world;
    private final Since since;
    private final boolean knowsEveryTrade;
    private final KeyTable existing = new KeyTable();
    private final Map<String, List<String>> cargo = new HashMap<>();
    private final List<String> selected = new ArrayList<>();
    private final Map<String, Entity> loaded = new HashMap<>();

    /** @param knowsEveryTrade false if the trades since the world's time are no longer all kept */
    public RestorePoint(World world, Selection selection, Since since, boolean knowsEveryTrade) {
        this.world = world;
        this.since = since;
        this.knowsEveryTrade = knowsEveryTrade;
        world.forEach(row -> {
            Location at = row.entity().getLocation();
            existing.put(row.key().getBytes(UTF_8), 0, false);
            if (selection.names(row.key(), at)) selected.add(row.key());
            if (!at.getCarrier().isEmpty())
                cargo.computeIfAbsent(at.getCarrier(), carrier -> new ArrayList<>())
                        .add(row.key());
        });
    }

    /** Reads the past of a real mesh. */
    public static RestorePoint of(Selection selection, long timeMs, Archive archive, MeshConfig config) {
        Archive.Moment moment = archive.at(timeMs, Selection.ALL);
        World world = moment.world();
        try {
            if (moment.past() == null && world.origin().asOf() != timeMs) {
                throw new IllegalArgumentException(
                        "only snapshots reach back to %s; the last one before it is of %s, so ask for exactly that time"
                                .formatted(
                                        Instant.ofEpochMilli(timeMs),
                                        Instant.ofEpochMilli(world.origin().asOf())));
            }
            Past past = Objects.requireNonNullElseGet(moment.past(), () -> new LogPast(config));
            return new RestorePoint(world, selection, new Logged(past, config), moment.past() != null);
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
        return existing.get(key.getBytes(UTF_8)) != KeyTable.ABSENT;
    }

    /** What was in the selection, and these others, with their cargo to any depth. */
    Map<String, Entity> entities(Set<String> others) {
        Set<String> keys = new HashSet<>();
        Deque<String> found = new ArrayDeque<>(selected);
        others.stream().filter(this::had).forEach(found::add);
        while (!found.isEmpty()) {
            String key = found.pop();
            if (keys.add(key)) found.addAll(cargo.getOrDefault(key, List.of()));
        }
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
            world.only(row -> keys.contains(row.key()))
                    .forEach(row -> loaded.put(row.key(), budget.take(row.entity())));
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
