package dev.meshkeep.worker.internal.placing;

import dev.meshkeep.schemas.entity.Entities;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Motion;
import dev.meshkeep.worker.internal.containers.Strays;
import dev.meshkeep.worker.internal.game.Callbacks;
import dev.meshkeep.worker.internal.log.Inbox;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.roster.Roster;
import dev.meshkeep.worker.internal.saving.Captures;
import dev.meshkeep.worker.internal.saving.Saves;
import java.util.Objects;
import java.util.function.Predicate;

/** Takes riders out of their carrier, and sets them down where it stands. */
public final class Riders {
    private final Roster roster;
    private final Inbox inbox;
    private final Saves saves;
    private final Strays strays;
    private final Placement placement;
    private final Releases releases;
    private final Callbacks callbacks;

    public Riders(
            Roster roster,
            Inbox inbox,
            Saves saves,
            Strays strays,
            Placement placement,
            Releases releases,
            Callbacks callbacks) {
        this.roster = roster;
        this.inbox = inbox;
        this.saves = saves;
        this.strays = strays;
        this.placement = placement;
        this.releases = releases;
        this.callbacks = callbacks;
    }

    public void setDown(HeldEntity carrier, Predicate<HeldEntity> which, String reason) {
        for (HeldEntity rider : roster.ridersOf(carrier)) {
            if (which.test(rider)) setDown(rider, carrier.location(), Captures.usableMotion(carrier), reason);
        }
    }

    /** For a carrier that is not here, and has this location and motion. */
    public void setDown(HeldEntity rider, Location location, Motion carrier) {
        setDown(rider, location, carrier, "");
    }

    private void setDown(HeldEntity rider, Location location, Motion carrier, String reason) {
        Motion motion = Entities.setDown(carrier, Captures.usableMotion(rider));
        boolean placed = place(rider, motion);
        placement.relocate(rider, location);
        if (rider.isStored()) {
            Entity content = Objects.requireNonNull(saves.captureOrLastGood(rider));
            if (!placed) content.setMotion(motion);
            placement.write(rider, content, reason);
        }
        // Its object still has a pose inside the carrier, so it comes back from its record.
        if (!placed) inbox.later(() -> releases.dropUnsaved(rider, 0));
        strays.reconsiderIfAway(rider);
    }

    private boolean place(HeldEntity rider, Motion motion) {
        try {
            Captures.applyMotion(rider, motion);
            return true;
        } catch (Throwable thrown) {
            callbacks.post(() -> callbacks.report("the pose setter of " + rider.key, thrown));
            return false;
        }
    }
}
