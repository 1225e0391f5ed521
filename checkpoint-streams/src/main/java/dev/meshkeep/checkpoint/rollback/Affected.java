package dev.meshkeep.checkpoint.rollback;

import dev.meshkeep.checkpoint.editing.Carriers;
import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.checkpoint.replay.Selection;
import dev.meshkeep.checkpoint.replay.World;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Gathers the entities that a rollback concerns, as they were and as they are. */
final class Affected {
    private static final int MAX_ENTITIES = 200_000;
    private static final long MAX_STATE_BYTES = 128 << 20;
    private static final int CARRIERS_PER_READ = 256;

    private final Selection selection;
    private final World past;
    private final WorldReader reader;
    private final Map<String, Entity> then = new HashMap<>();
    private final Map<String, EntityRecord> now = new HashMap<>();
    private long bytes;

    Affected(Selection selection, World past, WorldReader reader) {
        this.selection = selection;
        this.past = past;
        this.reader = reader;
    }

    Map<String, Step> steps() {
        selection.of(past).forEach(row -> then.put(row.key(), counted(row.entity(), then.size())));
        switch (selection.kind()) {
            case ENTITY -> reader.get(selection.name()).ifPresent(this::addNow);
            case CONTAINER -> reader.forEach(Filter.ALL.inContainer(selection.name()), this::addNow);
            default -> reader.forEach(Filter.ALL.inScope(selection.name()), this::addNow);
        }
        // The read above was fresh, so these need no barrier each.
        WorldReader caughtUp = reader.stale();
        for (String key : then.keySet()) {
            if (!now.containsKey(key)) caughtUp.get(key).ifPresent(this::addNow);
        }
        addCargo(caughtUp);
        if (then.isEmpty() && now.isEmpty()) {
            throw new IllegalArgumentException("the %s '%s' has nothing now, and had nothing then"
                    .formatted(selection.kind().name().toLowerCase(Locale.ROOT), selection.name()));
        }

        Set<String> wereElsewhere = new HashSet<>();
        if (!then.keySet().containsAll(now.keySet())) {
            past.only(row -> now.containsKey(row.key()) && !then.containsKey(row.key()))
                    .forEach(row -> wereElsewhere.add(row.key()));
        }
        Map<String, Step> steps = Steps.of(selection, then, now, wereElsewhere);
        if (selection.kind() == Selection.Kind.ENTITY && then.containsKey(selection.name())) {
            Carriers.check(
                    selection.name(),
                    then.get(selection.name()),
                    key -> steps.containsKey(key)
                            ? Optional.of(steps.get(key))
                                    .filter(step -> step.action() != Step.Action.DELETE)
                                    .map(Step::entity)
                            : caughtUp.get(key).map(stored -> stored.record().getEntity()));
        }
        return steps;
    }

    private void addCargo(WorldReader from) {
        Deque<String> unasked = new ArrayDeque<>(now.keySet());
        while (!unasked.isEmpty()) {
            List<String> carriers = Stream.generate(unasked::pop)
                    .limit(Math.min(CARRIERS_PER_READ, unasked.size()))
                    .toList();
            for (StoredEntity cargo : from.carriedBy(carriers)) {
                if (now.containsKey(cargo.key())) continue;
                addNow(cargo);
                unasked.add(cargo.key());
            }
        }
    }

    private void addNow(StoredEntity stored) {
        counted(stored.record().getEntity(), now.size());
        now.put(stored.key(), stored.record());
    }

    private Entity counted(Entity entity, int before) {
        bytes += entity.getState().remaining();
        if (before >= MAX_ENTITIES || bytes > MAX_STATE_BYTES) {
            throw new IllegalArgumentException(
                    ("a rollback takes at most %d entities, and %d MiB of state then and now;"
                                    + " go container by container, or use `replay --out` and `import --existing replace`")
                            .formatted(MAX_ENTITIES, MAX_STATE_BYTES >> 20));
        }
        return entity;
    }
}
