package dev.meshkeep.worker.internal;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.worker.layout.Layout.Load;
import dev.meshkeep.worker.layout.StateLayout;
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

        /** How many are of each type. */
        final Map<StateLayout, Integer> types = new LinkedHashMap<>(2);
    }

    private final IdentityHashMap<Object, Tracked> byObject = new IdentityHashMap<>();
    private final Map<String, Tracked> byKey = new LinkedHashMap<>();
    private final Map<String, Occupants> byPlace = new LinkedHashMap<>();
    private final Map<String, Occupants> byCarrier = new LinkedHashMap<>();
    private final Map<Long, Set<Tracked>> byGroup = new LinkedHashMap<>();

    /** Counts the changes after which a remembered root may be none of the entity's carriers. */
    private long rearrangements = 1;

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
        if (!entity.isAboard()) return entity;
        Tracked root = entity;
        for (Tracked next; (next = above(root)) != null; ) root = next;
        // Remembered along the whole way, so that a deep nest is walked once and not once for each member.
        for (Tracked at = entity, next; !at.equals(root); at = next) {
            next = requireNonNull(above(at));
            at.root = root;
            at.rootAsOf = rearrangements;
        }
        return root;
    }

    private @Nullable Tracked above(Tracked entity) {
        return entity.rootAsOf == rearrangements ? entity.root : carrierOf(entity);
    }

    /** Empty if it is nowhere, or aboard a carrier that is not here. */
    String containerOf(Tracked entity) {
        return rootOf(entity).location.getContainer();
    }

    /** Whether a location is inside the entity with this key, at any depth. */
    boolean isInside(Location location, String key) {
        String carrier = location.getCarrier();
        if (!byCarrier.containsKey(key)) return carrier.equals(key);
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
        occupants.types.merge(entity.layout.state(), 1, Integer::sum);
    }

    private void leave(Tracked entity) {
        entity.rootAsOf = 0;
        if (byCarrier.containsKey(entity.key)) rearrangements++;
        byPlace.computeIfPresent(Places.of(entity.location), (place, occupants) -> {
            occupants.members.remove(entity);
            occupants.counts[indexOf(entity.layout.load())]--;
            occupants.types.computeIfPresent(entity.layout.state(), (type, count) -> count == 1 ? null : count - 1);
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
