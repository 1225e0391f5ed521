package dev.meshkeep.history.rollback;

import dev.meshkeep.history.editing.Carriers;
import dev.meshkeep.history.rollback.Step.Action;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Works out a rollback from what was in the selection, and what is in it now. */
final class Steps {
    private final Set<String> named;
    private final Map<String, EntityRecord> now;
    private final Predicate<String> existedThen;
    private final Map<String, Step> steps = new TreeMap<>();

    private Steps(Set<String> named, Map<String, EntityRecord> now, Predicate<String> existedThen) {
        this.named = named;
        this.now = now;
        this.existedThen = existedThen;
    }

    /**
     * @param now what is in the selection, what was in it wherever it is, and the cargo of both
     * @param existedThen whether a key had a record at the time, in the selection or outside it
     */
    static Map<String, Step> of(
            Set<String> named, Map<String, Entity> then, Map<String, EntityRecord> now, Predicate<String> existedThen) {
        Steps all = new Steps(named, now, existedThen);
        then.forEach((key, entity) -> all.steps.put(key, back(key, entity, now.get(key))));
        now.keySet().forEach(all::decideWithCarriers);
        return all.steps;
    }

    private static Step back(String key, Entity was, @Nullable EntityRecord is) {
        if (is == null) return new Step(key, Action.RECREATE, was, "deleted since");
        if (!Places.of(is.getEntity().getLocation()).equals(Places.of(was.getLocation()))) {
            return new Step(key, Action.RESTORE, was, "moved since", is.getEntity());
        }
        if (!is.getEntity().equals(was)) return new Step(key, Action.RESTORE, was, "changed since", is.getEntity());
        // Its worker may have changes that are not saved yet.
        return is.getHolder() == 0
                ? new Step(key, Action.UNCHANGED, was, "")
                : new Step(key, Action.RESTORE, was, "alive", was);
    }

    /** Decides outer carriers first, since cargo shares their fate. */
    private void decideWithCarriers(String innermost) {
        Set<String> chain = new LinkedHashSet<>();
        String key = innermost;
        while (now.containsKey(key) && !steps.containsKey(key) && chain.add(key)) {
            key = entityOf(key).getLocation().getCarrier();
        }
        new ArrayDeque<>(chain).descendingIterator().forEachRemaining(next -> steps.put(next, newcomer(next)));
    }

    private Step newcomer(String key) {
        Entity entity = entityOf(key);
        Step carrier = steps.get(entity.getLocation().getCarrier());
        boolean isNamed = named.contains(key);
        String stays;
        if (existedThen.test(key)) {
            stays = "it was elsewhere then";
        } else if (entity.getOwned() && !isNamed && !entity.getTypeName().equals(Limits.SEED_TYPE)) {
            stays = "a player's, created since";
        } else if (carrier != null && !carrier.action().turnsBack() && !isNamed) {
            stays = "cargo of " + carrier.key();
        } else {
            return new Step(key, Action.DELETE, outsideDeleted(entity, carrier), "created since");
        }
        boolean losesCarrier = carrier != null && carrier.action() == Action.DELETE;
        return new Step(key, losesCarrier ? Action.SET_DOWN : Action.LEAVE, outsideDeleted(entity, carrier), stays);
    }

    private static Entity outsideDeleted(Entity entity, @Nullable Step carrier) {
        return carrier != null && carrier.action() == Action.DELETE
                ? Carriers.setDown(entity, carrier.entity())
                : entity;
    }

    private Entity entityOf(String key) {
        return Objects.requireNonNull(now.get(key)).getEntity();
    }
}
