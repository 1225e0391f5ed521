package dev.meshkeep.worker.internal.game;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.ContainerSpec;
import dev.meshkeep.schemas.event.PortalReport;
import dev.meshkeep.schemas.event.Wanted;
import dev.meshkeep.space.Area;
import dev.meshkeep.worker.Interest;
import dev.meshkeep.worker.Portal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the game has told the planner that outlives an incarnation: wanted containers, portals and tick times. */
public final class PlannerHints {
    private static final int MAX_WANTED = 8_192;
    private static final int MAX_PORTALS = 1_024;
    private static final int MAX_PORTAL_CONTAINERS = 256;

    private static final class Want {
        final ContainerSpec spec;
        int interests;

        @Nullable
        Object carrier;

        Want(Area area) {
            spec = area.toSpec();
        }
    }

    private final ThreadGuard guard;
    private final Map<String, Want> wanted = new LinkedHashMap<>();
    private final Map<Portal, PortalReport> portals = new LinkedHashMap<>();
    private boolean changed;
    private long tickNanos;
    private int ticks;

    public PlannerHints(ThreadGuard guard) {
        this.guard = guard;
    }

    /** With a carrier, the areas are its interior, and are wanted while it is on this worker. */
    public Interest request(Collection<Area> areas, @Nullable Object carrier) {
        Interest interest = new Interest() {
            private List<Area> current = List.of();

            @Override
            public void update(Collection<Area> next) {
                guard.checkThread();
                replace(current, next, carrier);
                current = List.copyOf(next);
            }

            @Override
            public void close() {
                update(List.of());
            }
        };
        interest.update(areas);
        return interest;
    }

    public Portal link(String name, Collection<String> containers) {
        Limits.checkKey("portal's name", name);
        containers.forEach(id -> Limits.checkKey("container id", id));
        if (portals.size() >= MAX_PORTALS || containers.size() > MAX_PORTAL_CONTAINERS) {
            throw new IllegalArgumentException("a worker may have %d open portals, of %d containers each"
                    .formatted(MAX_PORTALS, MAX_PORTAL_CONTAINERS));
        }
        List<String> ids = List.copyOf(containers);
        Portal portal = new Portal() {
            @Override
            public void describe(String state, String waitingFor) {
                guard.checkThread();
                portals.replace(
                        this,
                        new PortalReport(
                                name, ids, Limits.checkText("state", state), Limits.checkText("text", waitingFor)));
            }

            @Override
            public void close() {
                guard.checkThread();
                changed |= portals.remove(this) != null;
            }
        };
        portals.put(portal, new PortalReport(name, ids, "open", ""));
        changed = true;
        return portal;
    }

    public void addTick(Duration time) {
        if (time.isNegative()) throw new IllegalArgumentException("a tick cannot take " + time);
        tickNanos += time.toNanos();
        ticks++;
    }

    /** The mean tick since the last call, or -1 if there was none. */
    public double takeMeanTickNanos() {
        double mean = ticks == 0 ? -1 : (double) tickNanos / ticks;
        tickNanos = 0;
        ticks = 0;
        return mean;
    }

    public boolean takeChanged() {
        boolean was = changed;
        changed = false;
        return was;
    }

    public boolean wants(String container) {
        return wanted.containsKey(container);
    }

    /** Takes the container of each carrier that is on this worker from a function. */
    public List<Wanted> wanted(Function<Object, Optional<String>> containerOf) {
        List<Wanted> report = new ArrayList<>();
        for (Want want : wanted.values()) {
            Optional<String> follows = want.carrier == null ? Optional.of("") : containerOf.apply(want.carrier);
            follows.ifPresent(container -> report.add(new Wanted(want.spec, container)));
        }
        return report;
    }

    public List<PortalReport> portals() {
        return List.copyOf(portals.values());
    }

    private void replace(List<Area> old, Collection<Area> next, @Nullable Object carrier) {
        Set<String> ids = next.stream().map(Area::id).collect(Collectors.toSet());
        long added = ids.stream().filter(id -> !wants(id)).count();
        long dropped = old.stream()
                .map(Area::id)
                .filter(id -> !ids.contains(id) && Objects.requireNonNull(wanted.get(id)).interests == 1)
                .count();
        if (wanted.size() + added - dropped > MAX_WANTED) {
            throw new IllegalArgumentException("a worker may want %d containers at once".formatted(MAX_WANTED));
        }
        changed |= added > 0;
        for (Area area : next) {
            Want want = wanted.computeIfAbsent(area.id(), id -> new Want(area));
            want.interests++;
            if (carrier != null) want.carrier = carrier;
        }
        old.forEach(area -> wanted.computeIfPresent(area.id(), (id, want) -> --want.interests == 0 ? null : want));
    }
}
