package dev.meshkeep.checkpoint.rollback;

import dev.meshkeep.checkpoint.editing.Carriers;
import dev.meshkeep.checkpoint.replay.Selection;
import dev.meshkeep.checkpoint.rollback.Step.Action;
import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Works out a rollback from what was in the selection, and what is in it now. */
final class Steps {
    private final Selection selection;
    private final Map<String, EntityRecord> now;
    private final Set<String> wereElsewhere;
    private final Map<String, Step> steps = new TreeMap<>();

    private Steps(Selection selection, Map<String, EntityRecord> now, Set<String> wereElsewhere) {
        this.selection = selection;
        this.now = now;
        this.wereElsewhere = wereElsewhere;
    }

    /**
     * @param now what is in the selection, what was in it wherever it is, and the cargo of both
     * @param wereElsewhere the keys of those that existed at the time, outside the selection
     */
    static Map<String, Step> of(
            Selection selection, Map<String, Entity> then, Map<String, EntityRecord> now, Set<String> wereElsewhere) {
        Steps all = new Steps(selection, now, wereElsewhere);
        then.forEach((key, entity) -> all.steps.put(key, back(key, entity, now.get(key))));
        now.keySet().forEach(all::decideWithCarriers);
        return all.steps;
    }

    private static Step back(String key, Entity was, @Nullable EntityRecord is) {
        if (is == null) return new Step(key, Action.RECREATE, was, "deleted since");
        if (!Places.of(is.getEntity().getLocation()).equals(Places.of(was.getLocation()))) {
            return new Step(key, Action.RESTORE, was, "moved since");
        }
        if (!is.getEntity().equals(was)) return new Step(key, Action.RESTORE, was, "changed since");
        // Its worker may have changes that are not saved yet.
        return is.getHolder() == 0
                ? new Step(key, Action.UNCHANGED, was, "")
                : new Step(key, Action.RESTORE, was, "alive");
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
        boolean isNamed =
                selection.kind() == Selection.Kind.ENTITY && selection.name().equals(key);
        String stays;
        if (wereElsewhere.contains(key)) {
            stays = "it was elsewhere then";
        } else if (entity.getOwned() && !isNamed) {
            stays = "a player's, created since";
        } else if (carrier != null && !carrier.action().turnsBack()) {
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
