package dev.meshkeep.lab.simulation;

import static dev.meshkeep.lab.simulation.Guarantee.ONE_WRITER;
import static dev.meshkeep.lab.simulation.Guarantee.READS_ARE_COMPLETE;
import static java.util.Objects.requireNonNull;

import dev.meshkeep.lab.simulation.StoreChecks.Known;
import dev.meshkeep.lab.simulation.Thing.Facts;
import dev.meshkeep.schemas.entity.Entities;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.sidecar.protocol.Gone;
import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.Seen;
import dev.meshkeep.worker.Watch;
import dev.meshkeep.worker.WatchListener;
import dev.meshkeep.worker.Watched;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One game's watch, of containers and keys that change now and then. It checks what it is shown. */
final class WatchPlay implements WatchListener {
    private static final List<String> KEYS = List.of("player:0", "player:1", "ship:flag0");

    private final World world;
    private final Server server;
    private final Watch watch;
    private final boolean watches;
    private final Map<String, Seen> shown = new HashMap<>();

    /** Those whose next version after leaving the watch was their handover to this worker, with its epoch. */
    private final Map<String, Long> missedAtEpoch = new HashMap<>();

    private Watched watched = Watched.NOTHING;

    WatchPlay(World world, Server server) {
        this.world = world;
        this.server = server;
        watches = world.random.nextInt(3) == 0;
        watch = server.worker.watch(watched, this);
    }

    void tick() {
        if (!watches || world.random.nextInt(watched.size() == 0 ? 3 : 60) > 0) return;
        watched = Watched.containers(some(World.CONTAINERS)).andKeys(some(KEYS));
        watch.update(watched);
    }

    private List<String> some(List<String> all) {
        return all.stream().filter(one -> world.random.nextBoolean()).toList();
    }

    @Override
    public void onSeen(Seen entity) {
        READS_ARE_COMPLETE.require(shown.put(entity.key(), entity) == null, "%s was seen twice", entity);
        missedAtEpoch.remove(entity.key());
    }

    @Override
    public void onChanged(Seen entity) {
        READS_ARE_COMPLETE.require(shown.put(entity.key(), entity) != null, "%s changed unseen", entity);
    }

    @Override
    public void onGone(Seen last, Gone why) {
        shown.remove(last.key());

        Known known = world.store.known(last.key());
        if (why != Gone.LEFT || known == null) return;
        EntityRecord next = known.record();
        // A key that is used again counts its versions anew.
        if (known.facts().id() == Facts.of(last.saved().entries()).id()
                && next.getVersion() == last.version() + 1
                && next.getChange() == Change.HANDED_OVER
                && next.getHolder() == server.host.incarnation()) missedAtEpoch.put(last.key(), next.getEpoch());
    }

    void arrived(Arrival how) {
        ONE_WRITER.require(!shown.containsKey(how.key()), "%s is both here and in a watch", how.key());
        Long epoch = missedAtEpoch.remove(how.key());
        if (how.kind() != Arrival.Kind.HANDED_OVER) return;

        Known known = world.store.known(how.key());
        boolean missed = epoch != null && known != null && known.record().getEpoch() == epoch;
        READS_ARE_COMPLETE.require(!missed, "%s was gone from a watch before it arrived", how.key());
    }

    /** How the watch differs from the store, which at rest it must not. */
    List<String> differences() {
        if (watched.size() == 0) return List.of();
        List<String> differences = new ArrayList<>();
        if (!watch.isReady()) differences.add("a watch is not ready");
        Set<String> due = new HashSet<>();
        for (int before = -1; before < due.size(); ) {
            before = due.size();
            world.store.all().forEach((key, known) -> {
                if (isDue(key, known, due)) due.add(key);
            });
        }
        shown.keySet().stream()
                .filter(key -> !due.contains(key))
                .forEach(key -> differences.add(key + " is wrongly in a watch"));
        for (String key : due) {
            EntityRecord record = requireNonNull(world.store.known(key)).record();
            Seen seen = shown.get(key);
            boolean same = seen != null
                    && seen.version() == record.getVersion()
                    && seen.velocity()
                            .equals(Entities.velocity(record.getEntity().getMotion()))
                    && seen.holder().isPresent() == isHeld(key, record)
                    && Facts.of(seen.saved().entries()).equals(Facts.of(record.getEntity()));
            if (!same) differences.add("a watch has %s for %s".formatted(seen, key));
        }
        return differences;
    }

    private boolean isDue(String key, Known known, Set<String> carriers) {
        if (known.isGone() || server.worker.find(key).isPresent()) return false;
        Entity entity = known.record().getEntity();
        Location at = entity.getLocation();
        boolean inView = watched.containerIds().contains(at.getContainer()) || carriers.contains(at.getCarrier());
        return watched.keys().contains(key)
                || (inView && !entity.getStowed() && (!entity.getOwned() || isHeld(key, known.record())));
    }

    private boolean isHeld(String key, EntityRecord record) {
        return record.getHolder() != 0 && world.store.fencedAtNanos(key, record.getHolder()) == null;
    }
}
