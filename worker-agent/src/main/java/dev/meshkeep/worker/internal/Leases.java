package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.schemas.event.Location;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The containers of this incarnation, and those that it has lost and must still empty. */
final class Leases {
    private final Life life;
    private final Map<String, LeasedContainer> mine = new LinkedHashMap<>();
    private final Set<String> emptying = new LinkedHashSet<>();

    /** Emptied, but the handovers are not judged yet. The new owner's claim must come after them. */
    private final List<String> confirming = new ArrayList<>();

    Leases(Life life) {
        this.life = life;
    }

    /** The directory has news of a container. */
    void update(String id) {
        Lease lease = life.directory.lease(id);
        LeasedContainer held = mine.get(id);
        if (held != null && (lease == null || lease.getOwner() != life.incarnation || lease.getEpoch() != held.epoch)) {
            lose(held);
            held = null;
        }
        life.departures.retrySoon();
        if (lease == null) return;
        if (lease.getDrainingFrom() == life.incarnation) life.reporter.reportSoon();
        if (lease.getOwner() != life.incarnation) return;
        if (held == null && !life.probation.admits(lease)) return;
        LeasedContainer container = held == null ? gain(lease) : held;
        if (!container.claimed && lease.getDrainingFrom() == 0) {
            container.claimed = true;
            life.probation.watch(container);
            life.restores.claim(
                    Places.container(id), container.epoch, false, records -> container.claimFinished(records > 0));
        }
    }

    /** Nothing is left to hand over now, but in the given containers. */
    void emptiedExcept(Set<String> blocked) {
        if (emptying.isEmpty()) return;
        List<String> done =
                emptying.stream().filter(id -> !blocked.contains(id)).toList();
        if (done.isEmpty()) return;
        done.forEach(emptying::remove);
        confirming.addAll(done);
        life.outbox.afterEverything(() -> {
            done.forEach(confirming::remove);
            life.reporter.reportSoon();
        });
    }

    List<String> draining() {
        return Stream.concat(emptying.stream(), confirming.stream()).distinct().toList();
    }

    @Nullable
    LeasedContainer find(String id) {
        return mine.get(id);
    }

    boolean has(String id) {
        return mine.containsKey(id);
    }

    Collection<LeasedContainer> all() {
        return mine.values();
    }

    /** The epoch under which this incarnation claims a location, or 0 if it does not. */
    long claimEpochOf(Location location) {
        if (location.getCarrier().isEmpty()) {
            LeasedContainer container = mine.get(location.getContainer());
            return container == null ? 0 : container.epoch;
        }
        Tracked carrier = life.roster.withKey(location.getCarrier());
        return carrier == null ? 0 : carrier.epoch;
    }

    void dropAll() {
        List.copyOf(mine.values()).forEach(this::drop);
    }

    private LeasedContainer gain(Lease lease) {
        LeasedContainer container = new LeasedContainer(life, lease);
        mine.put(container.id(), container);
        life.announcer.tell("onContainerGained", game -> game.onContainerGained(container));
        return container;
    }

    private void lose(LeasedContainer container) {
        drop(container);
        life.restores.drop(Places.container(container.id()));
        emptying.add(container.id());
        life.roster.in(Places.container(container.id())).forEach(life.departures::reconsider);
    }

    private void drop(LeasedContainer container) {
        container.leased = false;
        mine.remove(container.id());
        life.announcer.tell("onContainerLost", game -> game.onContainerLost(container));
    }
}
