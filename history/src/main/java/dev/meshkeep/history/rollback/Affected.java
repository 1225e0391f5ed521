package dev.meshkeep.history.rollback;

import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.history.editing.Carriers;
import dev.meshkeep.history.replay.Selection;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Gathers the entities that a rollback concerns as they are now, and works out what becomes of each. */
final class Affected {
    private static final int CARRIERS_PER_READ = 256;

    final Map<String, Step> steps;

    /** What is in the selection now, and was not admitted. */
    final Set<String> passedOver = new HashSet<>();

    /** The carriers outside the rollback that something returns into, at any depth. They must outlast it. */
    final Set<String> outerCarriers = new TreeSet<>();

    private final WorldReader caughtUp;
    private final Map<String, EntityRecord> now = new TreeMap<>();
    private final MemoryBudget budget = new MemoryBudget();

    /**
     * @param named the entities that go back wherever they are, with their cargo
     * @param admits which of those that came into the selection since are taken
     */
    Affected(
            Selection selection,
            Set<String> named,
            Predicate<String> admits,
            RestorePoint earlier,
            WorldReader reader) {
        Map<String, Entity> then = earlier.entities(named);
        Consumer<StoredEntity> inSelection = stored -> {
            if (admits.test(stored.key())) {
                addNow(stored);
            } else {
                passedOver.add(stored.key());
            }
        };
        switch (selection.kind()) {
            case CONTAINER -> reader.forEach(Filter.ALL.inContainer(selection.name()), inSelection);
            case SCOPE -> reader.forEach(Filter.ALL.inScope(selection.name()), inSelection);
            default -> reader.carriedBy(List.of(selection.name())).forEach(this::addNow);
        }
        // The read above was fresh, so these need no barrier each.
        caughtUp = reader.stale();
        Stream.concat(then.keySet().stream(), named.stream())
                .filter(key -> !now.containsKey(key))
                .forEach(key -> caughtUp.get(key).ifPresent(this::addNow));
        addCargo();
        if (then.isEmpty() && now.isEmpty() && passedOver.isEmpty()) {
            throw new IllegalArgumentException("the %s '%s' has nothing now, and had nothing then"
                    .formatted(selection.kind().name().toLowerCase(Locale.ROOT), selection.name()));
        }
        steps = Steps.of(named, then, now, earlier::had);
    }

    /** Refuses unless an entity's carriers will all be there afterwards. */
    void checkCarriers(String key) {
        Step step = steps.get(key);
        if (step == null || step.action() == Step.Action.DELETE) return;
        Carriers.check(key, step.entity(), carrier -> {
            Step other = steps.get(carrier);
            if (other != null)
                return other.action() == Step.Action.DELETE ? Optional.empty() : Optional.of(other.entity());
            outerCarriers.add(carrier);
            return now(carrier);
        });
    }

    Optional<Entity> now(String key) {
        return Optional.ofNullable(now.get(key))
                .or(() -> caughtUp.get(key).map(StoredEntity::record))
                .map(EntityRecord::getEntity);
    }

    private void addCargo() {
        Deque<String> unasked = new ArrayDeque<>(now.keySet());
        while (!unasked.isEmpty()) {
            List<String> carriers = Stream.generate(unasked::pop)
                    .limit(Math.min(CARRIERS_PER_READ, unasked.size()))
                    .toList();
            for (StoredEntity cargo : caughtUp.carriedBy(carriers)) {
                if (now.containsKey(cargo.key())) continue;
                addNow(cargo);
                unasked.add(cargo.key());
            }
        }
    }

    private void addNow(StoredEntity stored) {
        budget.take(stored.record().getEntity());
        now.put(stored.key(), stored.record());
    }
}
