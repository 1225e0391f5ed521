package dev.meshkeep.orchestrator.service;

import dev.meshkeep.orchestrator.mesh.Orchestrator;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.ClearOrder;
import dev.meshkeep.schemas.event.CordonOrder;
import dev.meshkeep.schemas.event.DrainOrder;
import dev.meshkeep.schemas.event.HintOrder;
import dev.meshkeep.schemas.event.Leader;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.schemas.event.MemberState;
import dev.meshkeep.schemas.event.Parked;
import dev.meshkeep.schemas.event.PinOrder;
import dev.meshkeep.schemas.event.Recovery;
import dev.meshkeep.schemas.event.Scaling;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The latest events, as the assignments topic tells them. The moves of one decision between two workers are one. */
final class Timeline {
    private static final int KEPT = 500;

    private record Route(String from, String to) {}

    private record Batch(long id, int count) {}

    private final TreeMap<Long, MeshEvent> events = new TreeMap<>();
    private final Map<Route, Batch> batches = new HashMap<>();
    /** The incarnation that last joined under each id, until it is fenced. */
    private final Map<String, Long> newest = new HashMap<>();

    private long batchesAtMs;
    private long leaseEpoch;

    List<MeshEvent> newestFirst() {
        return List.copyOf(events.descendingMap().values());
    }

    /** @param by who gave the order, or empty */
    @Nullable
    MeshEvent add(long offset, long writtenMs, String key, @Nullable Assignment value, String by) {
        String signed = by.isEmpty() ? "" : " by " + by;
        MeshEvent event = value == null
                ? lifted(offset, writtenMs, key, signed)
                : describe(offset, value.getAt(), value.getBody(), signed);
        if (event == null) return null;
        events.put(event.id(), event);
        if (events.size() > KEPT) events.pollFirstEntry();
        return event;
    }

    private @Nullable MeshEvent changed(long id, long at, Member member) {
        String worker = member.getWorker();
        if (member.getState() == MemberState.ACTIVE) newest.put(worker, member.getIncarnation());
        boolean hasSuccessor = newest.getOrDefault(worker, member.getIncarnation()) != member.getIncarnation();
        if (member.getState() == MemberState.DEAD) newest.remove(worker, member.getIncarnation());
        String who = hasSuccessor ? "The earlier " + worker : worker;
        if (member.getReason().equals(Orchestrator.LEFT)) {
            return member.getState() == MemberState.DYING
                    ? new MeshEvent(id, at, "leave", worker, who + " left", "")
                    : null;
        }
        if (member.getIncompatible()) {
            return new MeshEvent(id, at, "death", worker, worker + " was refused: " + member.getReason(), "");
        }
        return switch (member.getState()) {
            case ACTIVE ->
                new MeshEvent(
                        id,
                        at,
                        member.getLeaving() ? "leave" : "join",
                        worker,
                        worker + member.getReason().replaceFirst("^it", ""),
                        member.getAddress());
            case DYING -> new MeshEvent(id, at, "death", worker, who + " was declared dead: " + member.getReason(), "");
            case DEAD -> new MeshEvent(id, at, "fence", worker, who + " is fenced, and can write nothing more", "");
        };
    }

    private @Nullable MeshEvent describe(long id, long at, Object body, String by) {
        if (body instanceof Lease lease) return moved(id, at, lease);
        if (body instanceof Member member) return changed(id, at, member);
        if (body instanceof Scaling scale
                && !(scale.getAction().equals("none") && scale.getBlockedBy().isEmpty())) {
            String text = scale.getBlockedBy().isEmpty()
                    ? "The autoscaler asks to %s to %d".formatted(scale.getAction(), scale.getDesiredWorkers())
                    : "The autoscaler is blocked by " + scale.getBlockedBy();
            return new MeshEvent(id, at, "scale", scale.getRetire(), text, scale.getReason());
        }
        if (body instanceof Recovery back) {
            String what = back.getContainers() == 1 ? "container is" : back.getContainers() + " containers are";
            String text = String.format(
                    Locale.ROOT,
                    "%s's %s back, %.2f s after it was declared dead",
                    back.getWorker(),
                    what,
                    back.getSeconds());
            return new MeshEvent(id, at, "recovery", back.getWorker(), text, "");
        }
        if (body instanceof Parked parked) {
            return new MeshEvent(
                    id, at, "death", "", "%s is parked: %s".formatted(parked.getContainer(), parked.getReason()), "");
        }
        if (body instanceof Leader leader)
            return new MeshEvent(id, at, "leader", "", leader.getInstance() + " took the lead", "");
        if (body instanceof HintOrder hint)
            return admin(
                    id, at, "", "The hint of %s was set to \"%s\"".formatted(hint.getContainer(), hint.getHint()) + by);
        if (body instanceof PinOrder pin)
            return admin(id, at, pin.getWorker(), pin.getContainer() + " was pinned to " + pin.getWorker() + by);
        if (body instanceof CordonOrder cordon)
            return admin(id, at, cordon.getWorker(), cordon.getWorker() + " was cordoned" + by);
        if (body instanceof DrainOrder drain)
            return admin(id, at, drain.getWorker(), drain.getWorker() + " was told to drain" + by);
        if (body instanceof ClearOrder clear && clear.getDone())
            return admin(id, at, "", "The world is cleared: %d records were deleted".formatted(clear.getDeleted()));
        if (body instanceof ClearOrder clear && clear.getSweeper() == 0)
            return admin(id, at, "", clear.getBy() + " asked to clear the world");
        return null;
    }

    private static @Nullable MeshEvent lifted(long id, long at, String key, String by) {
        String[] parts = key.split("/", 2);
        if (parts.length == 2 && parts[0].equals("parked")) return admin(id, at, "", parts[1] + " was unparked" + by);
        return parts.length == 2 && List.of("hint", "pin", "cordon", "drain").contains(parts[0])
                ? admin(id, at, "", "The %s of %s was lifted".formatted(parts[0], parts[1]) + by)
                : null;
    }

    private static MeshEvent admin(long id, long at, String worker, String text) {
        return new MeshEvent(id, at, "admin", worker, text, "");
    }

    private @Nullable MeshEvent moved(long id, long at, Lease lease) {
        if (lease.getEpoch() <= leaseEpoch) return null;
        leaseEpoch = lease.getEpoch();
        Route route = new Route(lease.getFrom(), lease.getWorker());
        // Chunks come and go all the time, and would push everything else out.
        if (!lease.getAuthored() && (route.from.isEmpty() || route.to.isEmpty())) return null;
        if (route.from.isEmpty() && route.to.isEmpty()) return null;
        if (at != batchesAtMs) batches.clear();
        batchesAtMs = at;
        Batch batch = batches.merge(route, new Batch(id, 1), (old, one) -> new Batch(old.id, old.count + 1));
        String what = batch.count > 1
                ? batch.count + " containers"
                : lease.getContainer().getId();
        String text = route.to.isEmpty()
                ? "%s of %s had no worker to go to".formatted(what, route.from)
                : route.from.equals(route.to)
                        ? what + " went to the new " + route.to
                        : what + " went " + (route.from.isEmpty() ? "" : "from " + route.from + " ") + "to " + route.to;
        return new MeshEvent(batch.id, at, "move", route.to, text, lease.getReason());
    }
}
