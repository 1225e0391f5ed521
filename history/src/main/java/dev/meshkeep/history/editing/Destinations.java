package dev.meshkeep.history.editing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.log.Tail;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.ContainerSpec;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.wire.Framing;
import dev.meshkeep.schemas.wire.Wire;
import dev.meshkeep.space.ChunkIds;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Keeps an edit from putting an entity where no worker would ever restore it. Safe on any thread. */
public final class Destinations implements AutoCloseable {
    private final WorldReader reader;
    private final Tail tail;
    private final Framing<Assignment> framing;
    private final Map<String, Location> leased = new HashMap<>();

    public Destinations(MeshConfig config, WorldReader reader) {
        this.reader = reader;
        framing = Wire.of(config).assignments();
        tail = new Tail(config, config.topics().assignments());
    }

    /** Refuses a place that does not exist or is in another scope, and fills in a container's part id. */
    public Location check(String key, Entity entity) {
        Location at = entity.getLocation();
        if (!at.getCarrier().isEmpty()) {
            Function<String, Optional<Entity>> world =
                    carrier -> reader.get(carrier).map(stored -> stored.record().getEntity());
            Carriers.check(key, entity, world);
            world.apply(at.getCarrier())
                    .ifPresent(carrier -> requireScope(at, "carrier " + at.getCarrier(), carrier.getLocation()));
            return at;
        }
        String id = at.getContainer();
        if (id.isEmpty()) {
            if (Places.isRestorable(entity))
                throw new IllegalArgumentException(
                        "%s comes back with its place, so it needs a container or a carrier".formatted(key));
            return at;
        }
        // A game that speaks only HTTP has containers that the orchestrator has never heard of.
        Location container = leased(id)
                .or(() -> ChunkIds.coordOf(at.getScope(), id, at.getPart())
                        .map(chunk -> new Location(at.getScope(), id, chunk.part(), "")))
                .or(() -> reader.inContainers(List.of(id)).stream()
                        .findFirst()
                        .map(other -> other.record().getEntity().getLocation()))
                .orElseThrow(() -> new IllegalArgumentException(
                        ("there is no container '%s': it is not in the world file, has no records, and is no chunk"
                                        + " of the scope '%s' with the part id '%s'")
                                .formatted(id, at.getScope(), at.getPart())));
        requireScope(at, "container " + id, container);
        return container;
    }

    private static void requireScope(Location wanted, String what, Location actual) {
        if (!wanted.getScope().equals(actual.getScope())) {
            throw new IllegalArgumentException("the %s is in the scope '%s', not '%s'; to go there, set scopeKey too"
                    .formatted(what, actual.getScope(), wanted.getScope()));
        }
    }

    private synchronized Optional<Location> leased(String id) {
        tail.readNew(leased::clear, logged -> {
            String key = new String(logged.key(), UTF_8);
            if (!key.startsWith(Topics.LEASE_PREFIX)) return;
            leased.remove(key.substring(Topics.LEASE_PREFIX.length()));
            if (logged.value() != null && framing.decode(logged.value()).getBody() instanceof Lease lease) {
                ContainerSpec spec = lease.getContainer();
                leased.put(spec.getId(), new Location(spec.getScope(), spec.getId(), spec.getPart(), ""));
            }
        });
        return Optional.ofNullable(leased.get(id));
    }

    @Override
    public synchronized void close() {
        tail.close();
    }
}
