package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.Entities;
import dev.meshkeep.schemas.Patches;
import dev.meshkeep.schemas.event.AnswerPatch;
import dev.meshkeep.schemas.event.Conflicted;
import dev.meshkeep.schemas.event.DeclineCause;
import dev.meshkeep.schemas.event.Declined;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Patch;
import dev.meshkeep.schemas.event.PatchWanted;
import dev.meshkeep.worker.OperatorEdit;

/** Applies operators' patches to entities in play. The answer is the save itself, so a patch counts once or not at all. */
final class OperatorEdits {
    private final Life life;

    OperatorEdits(Life life) {
        this.life = life;
    }

    void apply(PatchWanted wanted) {
        Tracked entity = life.roster.withKey(wanted.getKey());
        if (entity == null || entity.epoch != wanted.getEpoch()) {
            decline(wanted, new Declined(DeclineCause.ELSEWHERE, "it is on its way to or from a worker"));
            return;
        }
        try {
            apply(wanted, entity, life.captures.capture(entity));
        } catch (IllegalArgumentException e) {
            decline(wanted, new Declined(DeclineCause.INVALID, String.valueOf(e.getMessage())));
        }
    }

    private void apply(PatchWanted wanted, Tracked entity, Entity present) {
        Patch patch = wanted.getPatch();
        if (!Patches.fits(patch, present, life.directory.catalog)) {
            life.outbox.add(
                    entity.key,
                    entity.partition,
                    answer(wanted, new Conflicted(present)),
                    present.getState().remaining());
            return;
        }
        Entity patched = Patches.apply(patch, present, life.directory.catalog);
        String obstacle = obstacleTo(entity, patch, present, patched);
        if (!obstacle.isEmpty()) {
            decline(wanted, new Declined(DeclineCause.NEEDS_RELEASE, obstacle));
            return;
        }
        boolean changesPlace = !patched.getLocation().equals(present.getLocation());
        boolean moved = changesPlace || !patched.getMotion().equals(present.getMotion());
        Entity content = change(entity, present, patched);
        if (changesPlace) life.placement.relocate(entity, patched.getLocation());
        content.setLocation(entity.location);
        life.saves.writeAs(entity, content, patch.getReason(), save -> answer(wanted, save));
        OperatorEdit edit =
                new OperatorEdit(entity.key, Patches.entriesOf(patch), moved, patch.getSavedBy(), patch.getReason());
        life.announcer.tell("onEdit", game -> game.onEdit(entity.object, edit));
        if (changesPlace) life.departures.reconsiderIfAway(entity);
    }

    /** Gives the object its new values and captures it, or leaves it as it was. */
    private Entity change(Tracked entity, Entity present, Entity patched) {
        try {
            set(entity, present, patched);
            return life.captures.capture(entity);
        } catch (Throwable thrown) {
            putBack(entity, patched, present);
            throw new IllegalArgumentException("the game does not take it: " + thrown.getMessage(), thrown);
        }
    }

    /** An object that takes neither the new values nor the old ones cannot be trusted, and comes back from its record. */
    private void putBack(Tracked entity, Entity patched, Entity present) {
        try {
            set(entity, patched, present);
        } catch (Throwable thrown) {
            life.removals.dropUnsaved(entity, 0);
        }
    }

    private void set(Tracked entity, Entity from, Entity to) {
        life.captures.applyDifference(entity, from, to);
        if (!from.getMotion().equals(to.getMotion())) Captures.applyMotion(entity, to.getMotion());
        entity.sentName = to.getName();
    }

    /** What of a change only an entity that is not in play can take, or empty. */
    private String obstacleTo(Tracked entity, Patch patch, Entity present, Entity patched) {
        if (!Patches.parse(patched, life.directory.catalog).values().keySet().containsAll(Patches.entriesOf(patch)))
            return "a field cannot be removed in play";
        Location to = patched.getLocation();
        if (!to.equals(present.getLocation())
                && (entity.isScene() || to.getContainer().isEmpty()))
            return "in play it can move only to a container, and a scene object not at all";
        Entity rest = Entities.copy(present);
        rest.setState(patched.getState());
        rest.setLocation(to);
        if (entity.layout.displayName() == null) rest.setName(patched.getName());
        return Entities.areEqualButForMotion(rest, patched) ? "" : "the game decides that field of its record";
    }

    private void decline(PatchWanted wanted, Declined why) {
        life.outbox.add(wanted.getKey(), answer(wanted, why));
    }

    private static AnswerPatch answer(PatchWanted wanted, Object outcome) {
        return new AnswerPatch(
                wanted.getEditor(), wanted.getSequence(), wanted.getPatch().getSavedBy(), outcome);
    }
}
