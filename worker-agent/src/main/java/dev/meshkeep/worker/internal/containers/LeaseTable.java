package dev.meshkeep.worker.internal.containers;

import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.roster.Roster;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The containers that this incarnation simulates. */
public final class LeaseTable {
    private final Roster roster;
    private final Map<String, LeasedContainer> byId = new LinkedHashMap<>();

    public LeaseTable(Roster roster) {
        this.roster = roster;
    }

    public @Nullable LeasedContainer find(String id) {
        return byId.get(id);
    }

    public boolean has(String id) {
        return byId.containsKey(id);
    }

    public Collection<LeasedContainer> all() {
        return byId.values();
    }

    /** Whether an entity, or its outermost carrier, is in one of them. */
    public boolean isAtHome(HeldEntity entity) {
        return has(roster.containerOf(entity));
    }

    /** The epoch under which this incarnation claims a location, or 0 if it does not. */
    public long claimEpochOf(Location location) {
        if (location.getCarrier().isEmpty()) {
            LeasedContainer container = byId.get(location.getContainer());
            return container == null ? 0 : container.epoch;
        }
        HeldEntity carrier = roster.withKey(location.getCarrier());
        return carrier == null ? 0 : carrier.epoch;
    }

    public void put(LeasedContainer container) {
        byId.put(container.id(), container);
    }

    void delete(LeasedContainer container) {
        byId.remove(container.id());
    }
}
