package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.worker.layout.Layout.Load;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The entities of one incarnation, by object, key, place and cohesion group. */
final class Roster {
    /** Those that are directly in one place, with their numbers by {@link Load}. */
    static final class Occupants {
        final Set<Tracked> members = new LinkedHashSet<>();
        final int[] counts = new int[Load.values().length];
    }

    private final IdentityHashMap<Object, Tracked> byObject = new IdentityHashMap<>();
    private final Map<String, Tracked> byKey = new LinkedHashMap<>();
    private final Map<String, Occupants> byPlace = new LinkedHashMap<>();
    private final Map<String, Occupants> byCarrier = new LinkedHashMap<>();
    private final Map<Long, Set<Tracked>> byGroup = new LinkedHashMap<>();

    void add(Tracked entity) {
        requireNew(entity.object);
        byObject.put(entity.object, entity);
        byKey.put(entity.key, entity);
        enter(entity);
    }

    void remove(Tracked entity) {
        byObject.remove(entity.object);
        byKey.remove(entity.key);
        leave(entity);
        setGroup(entity, 0);
        entity.gone = true;
    }

    void relocate(Tracked entity, Location location) {
        leave(entity);
        entity.location = location;
        enter(entity);
    }

    void setGroup(Tracked entity, long group) {
        if (entity.group != 0) {
            byGroup.computeIfPresent(entity.group, (id, members) -> {
                members.remove(entity);
                return members.isEmpty() ? null : members;
            });
        }
        entity.group = group;
        if (group != 0)
            byGroup.computeIfAbsent(group, id -> new LinkedHashSet<>()).add(entity);
    }

    @Nullable
    Tracked of(Object object) {
        return byObject.get(object);
    }

    Tracked require(Object object) {
        Tracked entity = byObject.get(object);
        if (entity == null) {
            throw new IllegalArgumentException(
                    "this worker does not hold that %s: spawn or claim it first, and drop it in onLeave"
                            .formatted(object.getClass().getSimpleName()));
        }
        return entity;
    }

    void requireNew(Object object) {
        Tracked entity = byObject.get(object);
        if (entity != null) throw new IllegalArgumentException("that object is already the entity " + entity.key);
    }

    @Nullable
    Tracked withKey(String key) {
        return byKey.get(key);
    }

    Collection<Tracked> all() {
        return byKey.values();
    }

    @Nullable
    Occupants directlyIn(String place) {
        return byPlace.get(place);
    }

    Collection<Occupants> cargoes() {
        return byCarrier.values();
    }

    Map<Long, Set<Tracked>> groups() {
        return byGroup;
    }

    Set<Tracked> inGroup(long group) {
        return byGroup.getOrDefault(group, Set.of());
    }

    /** A copy, so the caller may move or remove them. */
    List<Tracked> in(String place) {
        Occupants occupants = byPlace.get(place);
        return occupants == null ? List.of() : List.copyOf(occupants.members);
    }

    List<Tracked> ridersOf(Tracked carrier) {
        return carrier.layout.isCarrier() ? in(Places.carrier(carrier.key)) : List.of();
    }

    /** An entity and everything aboard it, carriers before their cargo. */
    List<Tracked> tree(Tracked top) {
        List<Tracked> tree = new ArrayList<>(List.of(top));
        for (int i = 0; i < tree.size(); i++) tree.addAll(ridersOf(tree.get(i)));
        return tree;
    }

    /** Null if it is aboard nothing, or aboard a carrier that is not here. */
    @Nullable
    Tracked carrierOf(Tracked rider) {
        return rider.isAboard() ? byKey.get(rider.location.getCarrier()) : null;
    }

    /** The outermost carrier here, or the entity itself. */
    Tracked rootOf(Tracked entity) {
        Tracked root = entity;
        for (Tracked next; (next = carrierOf(root)) != null; ) root = next;
        return root;
    }

    /** Empty if it is nowhere, or aboard a carrier that is not here. */
    String containerOf(Tracked entity) {
        return rootOf(entity).location.getContainer();
    }

    /** Whether a location is inside the entity with this key, at any depth. */
    boolean isInside(Location location, String key) {
        String carrier = location.getCarrier();
        while (!carrier.isEmpty() && !carrier.equals(key)) {
            Tracked next = byKey.get(carrier);
            carrier = next == null ? "" : next.location.getCarrier();
        }
        return !carrier.isEmpty();
    }

    private void enter(Tracked entity) {
        Occupants occupants = byPlace.computeIfAbsent(Places.of(entity.location), place -> new Occupants());
        if (entity.isAboard()) byCarrier.put(entity.location.getCarrier(), occupants);
        occupants.members.add(entity);
        occupants.counts[indexOf(entity.layout.load())]++;
    }

    private void leave(Tracked entity) {
        byPlace.computeIfPresent(Places.of(entity.location), (place, occupants) -> {
            occupants.members.remove(entity);
            occupants.counts[indexOf(entity.layout.load())]--;
            if (!occupants.members.isEmpty()) return occupants;
            byCarrier.remove(entity.location.getCarrier());
            return null;
        });
    }

    @SuppressWarnings("EnumOrdinal") // The counts never leave this process.
    static int indexOf(Load load) {
        return load.ordinal();
    }
}
