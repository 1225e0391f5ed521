package dev.meshkeep.worker.internal.placing;

import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Release;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.Holder;
import dev.meshkeep.worker.RemoteGame;
import dev.meshkeep.worker.internal.containers.Strays;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.roster.Roster;
import dev.meshkeep.worker.internal.saving.Saves;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lets go of entities whose records stay. */
public final class Releases {
    private final Roster roster;
    private final Outbox outbox;
    private final Saves saves;
    private final Strays strays;
    private final Residents residents;
    private final RemoteGame game;

    public Releases(Roster roster, Outbox outbox, Saves saves, Strays strays, Residents residents, RemoteGame game) {
        this.game = game;
        this.roster = roster;
        this.outbox = outbox;
        this.saves = saves;
        this.strays = strays;
        this.residents = residents;
    }

    /** Whether the objects of an entity and its cargo are final, so that they may be let go of. See {@link RemoteGame}. */
    public boolean isGivenUp(HeldEntity entity, Departure.Kind why, Optional<Holder> next, Runnable retry) {
        return game.hasGivenUp(
                () -> Stream.concat(Stream.of(entity), aboard(entity).stream().filter(rider -> !staysBehind(rider)))
                        .map(leaving -> leaving.object)
                        .toList(),
                why,
                next,
                retry);
    }

    /** Its container is not simulated here any more. Whoever gets it next restores the record. */
    public void unload(HeldEntity entity) {
        letGoWithCargo(entity, Departure.Kind.UNLOADED, Optional.empty());
    }

    /**
     * Lets go of an entity whose object cannot be trusted, and leaves its record as it is.
     *
     * @param unloadedUnder the claim under which it is not to come back, or 0
     */
    public void dropUnsaved(HeldEntity entity, long unloadedUnder) {
        if (entity.isGone()) return;
        if (entity.isDirty()) saves.giveUp(entity);
        letGoOfCargo(entity, Departure.Kind.UNLOADED);
        letGo(entity, entity.lastSent(), unloadedUnder, Departure.Kind.UNLOADED);
    }

    /** The next holder is the worker that has claimed it, and will restore its cargo too. */
    public void letGoWithCargo(HeldEntity entity, Departure.Kind why, Optional<Holder> next) {
        letGoOfCargo(entity, why, next);
        letGo(entity, next, saves.captureOrLastGood(entity), 0, why);
    }

    /** Cargo is saved aboard, and returns with its carrier. Players stay, and follow the carrier once it has a holder. */
    public void letGoOfCargo(HeldEntity carrier, Departure.Kind why) {
        letGoOfCargo(carrier, why, Optional.empty());
    }

    private void letGoOfCargo(HeldEntity carrier, Departure.Kind why, Optional<Holder> next) {
        for (HeldEntity rider : aboard(carrier)) {
            if (staysBehind(rider)) {
                strays.reconsider(rider);
            } else {
                letGo(rider, next, saves.captureOrLastGood(rider), 0, why);
            }
        }
    }

    /** All riders, but for those of one who stays behind. */
    private List<HeldEntity> aboard(HeldEntity carrier) {
        List<HeldEntity> riders = new ArrayList<>(roster.ridersOf(carrier));
        for (int i = 0; i < riders.size(); i++) {
            if (!staysBehind(riders.get(i))) riders.addAll(roster.ridersOf(riders.get(i)));
        }
        return riders;
    }

    private static boolean staysBehind(HeldEntity rider) {
        return rider.isPlayer() && rider.isStored();
    }

    public void letGo(HeldEntity entity, @Nullable Entity content, long unloadedUnder, Departure.Kind why) {
        letGo(entity, Optional.empty(), content, unloadedUnder, why);
    }

    private void letGo(
            HeldEntity entity,
            Optional<Holder> next,
            @Nullable Entity content,
            long unloadedUnder,
            Departure.Kind why) {
        if (entity.isStored() && content != null) {
            Entity changed = content.equals(entity.lastSent()) ? null : content;
            Release release = new Release(entity.epoch, unloadedUnder, "", changed);
            outbox.addLast(
                    entity.key,
                    release,
                    changed == null ? 0 : changed.getState().remaining());
            if (entity.isDirty()) outbox.changedAt(entity.partition, entity.markedNanos());
        }
        residents.leave(entity, why, entity.isStored() ? next : Optional.empty());
    }
}
