package dev.meshkeep.worker.internal.ownership;

import dev.meshkeep.schemas.entity.Entities;
import dev.meshkeep.schemas.entity.Patches;
import dev.meshkeep.schemas.event.AnswerPatch;
import dev.meshkeep.schemas.event.Conflicted;
import dev.meshkeep.schemas.event.DeclineCause;
import dev.meshkeep.schemas.event.Declined;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Patch;
import dev.meshkeep.schemas.event.PatchWanted;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.worker.OperatorEdit;
import dev.meshkeep.worker.RemoteGame;
import dev.meshkeep.worker.internal.containers.Strays;
import dev.meshkeep.worker.internal.game.Announcer;
import dev.meshkeep.worker.internal.log.Backlog;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.placing.Placement;
import dev.meshkeep.worker.internal.placing.Releases;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.roster.Roster;
import dev.meshkeep.worker.internal.saving.Captures;
import dev.meshkeep.worker.internal.saving.Saves;

/** Applies operators' patches to entities in play. The answer is the save itself, so a patch counts once or not at all. */
public final class OperatorEdits {
    private final Roster roster;
    private final Outbox outbox;
    private final Backlog backlog;
    private final Captures captures;
    private final Saves saves;
    private final Strays strays;
    private final Placement placement;
    private final Releases releases;
    private final Announcer announcer;
    private final SchemaCatalog catalog;
    private final RemoteGame game;

    public OperatorEdits(
            Roster roster,
            Outbox outbox,
            Backlog backlog,
            Captures captures,
            Saves saves,
            Strays strays,
            Placement placement,
            Releases releases,
            Announcer announcer,
            SchemaCatalog catalog,
            RemoteGame game) {
        this.game = game;
        this.roster = roster;
        this.outbox = outbox;
        this.backlog = backlog;
        this.captures = captures;
        this.saves = saves;
        this.strays = strays;
        this.placement = placement;
        this.releases = releases;
        this.announcer = announcer;
        this.catalog = catalog;
    }

    public void apply(PatchWanted wanted) {
        HeldEntity entity = roster.withKey(wanted.getKey());
        if (entity == null || entity.epoch != wanted.getEpoch()) {
            decline(wanted, new Declined(DeclineCause.ELSEWHERE, "it is on its way to or from a worker"));
            return;
        }
        // An answer carries the whole state, and a bulk edit asks for many.
        if (!backlog.hasRoom()) {
            decline(wanted, new Declined(DeclineCause.ELSEWHERE, "its worker is too far behind with its writes"));
            return;
        }
        try {
            apply(wanted, entity, captures.capture(entity));
        } catch (IllegalArgumentException e) {
            decline(wanted, new Declined(DeclineCause.INVALID, String.valueOf(e.getMessage())));
        }
    }

    private void apply(PatchWanted wanted, HeldEntity entity, Entity present) {
        Patch patch = wanted.getPatch();
        if (!Patches.fits(patch, present, catalog)) {
            outbox.add(
                    entity.key,
                    entity.partition,
                    answer(wanted, new Conflicted(present)),
                    present.getState().remaining());
            return;
        }
        Entity patched = Patches.apply(patch, present, catalog);
        String obstacle = obstacleTo(entity, patch, present, patched);
        if (!obstacle.isEmpty()) {
            decline(wanted, new Declined(DeclineCause.NEEDS_RELEASE, obstacle));
            return;
        }
        if (!game.hasEdited(
                entity.object,
                wanted,
                copy -> captures.applyToCopy(entity, present, patched, copy),
                () -> apply(wanted),
                why -> decline(wanted, why))) return;
        boolean changesPlace = !patched.getLocation().equals(present.getLocation());
        boolean moved = changesPlace || !patched.getMotion().equals(present.getMotion());
        Entity content = change(entity, present, patched);
        if (changesPlace) placement.relocate(entity, patched.getLocation());
        content.setLocation(entity.location());
        // A later atomic save has the change too, and must not outlive the answer.
        outbox.makeAtomic();
        saves.writeAs(entity, content, patch.getReason(), save -> answer(wanted, save));
        OperatorEdit edit =
                new OperatorEdit(entity.key, Patches.entriesOf(patch), moved, patch.getSavedBy(), patch.getReason());
        announcer.tell("onEdit", game -> game.onEdit(entity.object, edit));
        if (changesPlace) strays.reconsiderIfAway(entity);
    }

    /** Gives the object its new values and captures it, or leaves it as it was. */
    private Entity change(HeldEntity entity, Entity present, Entity patched) {
        try {
            set(entity, present, patched);
            return captures.capture(entity);
        } catch (Throwable thrown) {
            putBack(entity, patched, present);
            throw new IllegalArgumentException("the game does not take it: " + thrown.getMessage(), thrown);
        }
    }

    /** An object that takes neither the new values nor the old ones cannot be trusted, and comes back from its record. */
    private void putBack(HeldEntity entity, Entity patched, Entity present) {
        try {
            set(entity, patched, present);
        } catch (Throwable thrown) {
            releases.dropUnsaved(entity, 0);
        }
    }

    private void set(HeldEntity entity, Entity from, Entity to) {
        captures.applyDifference(entity, from, to);
        if (!from.getMotion().equals(to.getMotion())) Captures.applyMotion(entity, to.getMotion());
        entity.keepName(to.getName());
    }

    /** What of a change only an entity that is not in play can take, or empty. */
    private String obstacleTo(HeldEntity entity, Patch patch, Entity present, Entity patched) {
        if (!Patches.parse(patched, catalog).values().keySet().containsAll(Patches.entriesOf(patch)))
            return "a field cannot be removed in play";
        Location to = patched.getLocation();
        if (!to.equals(present.getLocation())
                && (entity.isScene() || to.getContainer().isEmpty()))
            return "in play it can move only to a container, and a scene object not at all";
        Entity rest = Entities.copy(present);
        rest.setState(patched.getState());
        rest.setLocation(to);
        if (entity.definition.displayName() == null) rest.setName(patched.getName());
        return Entities.areEqualButForMotion(rest, patched) ? "" : "the game decides that field of its record";
    }

    private void decline(PatchWanted wanted, Declined why) {
        outbox.add(wanted.getKey(), answer(wanted, why));
    }

    private static AnswerPatch answer(PatchWanted wanted, Object outcome) {
        return new AnswerPatch(
                wanted.getEditor(), wanted.getSequence(), wanted.getPatch().getSavedBy(), outcome);
    }
}
