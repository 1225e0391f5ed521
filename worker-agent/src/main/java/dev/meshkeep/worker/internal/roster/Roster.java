package dev.meshkeep.worker.internal.roster;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.worker.type.StateCodec;
import dev.meshkeep.worker.type.TypeDefinition.Load;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The entities of one incarnation, by object, key, place and cohesion group. */
public final class Roster {
    /** Those that are directly in one place, with their numbers by {@link Load}. */
    public static final class Occupants {
        public final Set<HeldEntity> members = new LinkedHashSet<>();
        public final int[] counts = new int[Load.values().length];

        /** How many are of each type. */
        public final Map<StateCodec, Integer> types = new LinkedHashMap<>(2);
    }

    private final IdentityHashMap<Object, HeldEntity> byObject = new IdentityHashMap<>();
    private final Map<String, HeldEntity> byKey = new LinkedHashMap<>();
    private final Map<String, Occupants> byPlace = new LinkedHashMap<>();
    private final Map<String, Occupants> byCarrier = new LinkedHashMap<>();
    private final Map<Long, Set<HeldEntity>> byGroup = new LinkedHashMap<>();

    /** For some riders, a carrier far above. Forgotten whenever a carrier with riders moves or leaves. */
    private Map<HeldEntity, HeldEntity> shortcuts = new HashMap<>();

    private final Queue<HeldEntity> newOnDemand = new ArrayDeque<>();

    public void add(HeldEntity entity) {
        requireNew(entity.object);
        if (entity.definition.handlers().isOnDemand() && entity.isStored()) newOnDemand.add(entity);
        byObject.put(entity.object, entity);
        byKey.put(entity.key, entity);
        enter(entity);
    }

    public void remove(HeldEntity entity) {
        byObject.remove(entity.object);
        byKey.remove(entity.key);
        leave(entity);
        setGroup(entity, 0);
        entity.markGone();
    }

    public void relocate(HeldEntity entity, Location location) {
        leave(entity);
        entity.locateAt(location);
        enter(entity);
    }

    /** A rider's carrier has gone into another scope. */
    public void rescope(HeldEntity rider, String scope) {
        rider.locateAt(new Location(scope, "", "", rider.location().getCarrier()));
    }

    public void setGroup(HeldEntity entity, long group) {
        if (entity.group() != 0) {
            byGroup.computeIfPresent(entity.group(), (id, members) -> {
                members.remove(entity);
                return members.isEmpty() ? null : members;
            });
        }
        entity.enterGroup(group);
        if (group != 0)
            byGroup.computeIfAbsent(group, id -> new LinkedHashSet<>()).add(entity);
    }

    public @Nullable HeldEntity of(Object object) {
        return byObject.get(object);
    }

    public HeldEntity require(Object object) {
        HeldEntity entity = byObject.get(object);
        if (entity == null) {
            throw new IllegalArgumentException(
                    "this worker does not hold that %s: spawn or claim it first, and drop it in onLeave"
                            .formatted(object.getClass().getSimpleName()));
        }
        return entity;
    }

    public void requireNew(Object object) {
        HeldEntity entity = byObject.get(object);
        if (entity != null) throw new IllegalArgumentException("that object is already the entity " + entity.key);
    }

    public @Nullable HeldEntity withKey(String key) {
        return byKey.get(key);
    }

    /** Gives each entity of a type that is loaded on demand once, after it was added. */
    public @Nullable HeldEntity takeNewOnDemand() {
        return newOnDemand.poll();
    }

    public Collection<HeldEntity> all() {
        return byKey.values();
    }

    public @Nullable Occupants directlyIn(String place) {
        return byPlace.get(place);
    }

    public Collection<Occupants> cargoes() {
        return byCarrier.values();
    }

    public Map<Long, Set<HeldEntity>> groups() {
        return byGroup;
    }

    public Set<HeldEntity> inGroup(long group) {
        return byGroup.getOrDefault(group, Set.of());
    }

    /** A copy, so the caller may move or remove them. */
    public List<HeldEntity> in(String place) {
        Occupants occupants = byPlace.get(place);
        return occupants == null ? List.of() : List.copyOf(occupants.members);
    }

    public List<HeldEntity> ridersOf(HeldEntity carrier) {
        return carrier.definition.isCarrier() ? in(Places.carrier(carrier.key)) : List.of();
    }

    /** An entity and everything aboard it, carriers before their cargo. */
    public List<HeldEntity> tree(HeldEntity top) {
        List<HeldEntity> tree = new ArrayList<>(List.of(top));
        for (int i = 0; i < tree.size(); i++) tree.addAll(ridersOf(tree.get(i)));
        return tree;
    }

    /** Null if it is aboard nothing, or aboard a carrier that is not here. */
    public @Nullable HeldEntity carrierOf(HeldEntity rider) {
        return rider.isAboard() ? byKey.get(rider.location().getCarrier()) : null;
    }

    /** The outermost carrier here, or the entity itself. */
    public HeldEntity rootOf(HeldEntity entity) {
        if (!entity.isAboard()) return entity;
        HeldEntity root = entity;
        for (HeldEntity next; (next = above(root)) != null; ) root = next;
        // Remembered along the whole way, so that a deep nest is walked once and not once for each member.
        for (HeldEntity at = entity, next; !at.equals(root); at = next) {
            next = requireNonNull(above(at));
            if (!next.equals(root)) shortcuts.put(at, root);
        }
        return root;
    }

    private @Nullable HeldEntity above(HeldEntity entity) {
        HeldEntity shortcut = shortcuts.isEmpty() ? null : shortcuts.get(entity);
        return shortcut == null ? carrierOf(entity) : shortcut;
    }

    /** Empty if it is nowhere, or aboard a carrier that is not here. */
    public String containerOf(HeldEntity entity) {
        return rootOf(entity).location().getContainer();
    }

    /** Whether a location is inside the entity with this key, at any depth. */
    public boolean isInside(Location location, String key) {
        String carrier = location.getCarrier();
        if (!byCarrier.containsKey(key)) return carrier.equals(key);
        while (!carrier.isEmpty() && !carrier.equals(key)) {
            HeldEntity next = byKey.get(carrier);
            carrier = next == null ? "" : next.location().getCarrier();
        }
        return !carrier.isEmpty();
    }

    private void enter(HeldEntity entity) {
        Occupants occupants = byPlace.computeIfAbsent(Places.of(entity.location()), place -> new Occupants());
        if (entity.isAboard()) byCarrier.put(entity.location().getCarrier(), occupants);
        occupants.members.add(entity);
        occupants.counts[indexOf(entity.definition.load())]++;
        occupants.types.merge(entity.definition.state(), 1, Integer::sum);
    }

    private void leave(HeldEntity entity) {
        if (!shortcuts.isEmpty() && byCarrier.containsKey(entity.key)) shortcuts = new HashMap<>();
        shortcuts.remove(entity);
        byPlace.computeIfPresent(Places.of(entity.location()), (place, occupants) -> {
            occupants.members.remove(entity);
            occupants.counts[indexOf(entity.definition.load())]--;
            occupants.types.computeIfPresent(entity.definition.state(), (type, count) -> count == 1 ? null : count - 1);
            if (!occupants.members.isEmpty()) return occupants;
            byCarrier.remove(entity.location().getCarrier());
            return null;
        });
    }

    @SuppressWarnings("EnumOrdinal") // The counts never leave this process.
    public static int indexOf(Load load) {
        return load.ordinal();
    }
}
