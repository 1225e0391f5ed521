package dev.meshkeep.sidecar.game;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.sidecar.game.Mirror.Standing;
import dev.meshkeep.sidecar.protocol.DepartureKind;
import dev.meshkeep.sidecar.protocol.GiveUp;
import dev.meshkeep.sidecar.protocol.Holder;
import dev.meshkeep.sidecar.protocol.Recall;
import dev.meshkeep.sidecar.wire.Hangup;
import dev.meshkeep.worker.Worker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Takes entities from the game before the core lets go of them, and gives back those that stay after all. */
final class Recalls {
    /** What the core wants to let go of at once. */
    private static final class Unit {
        final List<Mirror> members;
        final Runnable retry;
        int awaited;

        Unit(List<Mirror> members, Runnable retry) {
            this.members = members;
            this.retry = retry;
        }
    }

    private final Outlet outlet;
    private final Worker worker;
    private final Mirrors mirrors;
    private final Map<Mirror, List<Unit>> unitsOf = new HashMap<>();
    private final Map<Mirror, List<Unit>> awaiting = new HashMap<>();
    private final Map<Mirror, List<Runnable>> afterwards = new HashMap<>();
    private final Queue<Unit> answered = new ArrayDeque<>();

    Recalls(Outlet outlet, Worker worker, Mirrors mirrors) {
        this.worker = worker;
        this.outlet = outlet;
        this.mirrors = mirrors;
        mirrors.whenVoid(this::noLongerAwait);
    }

    boolean hasGivenUp(List<Mirror> members, DepartureKind why, @Nullable Holder next, Runnable retry) {
        Unit unit = new Unit(members, retry);
        for (Mirror member : members) {
            if (member.standing == Standing.IN_GAME) {
                member.standing = Standing.RECALLED;
                outlet.tell(new Recall(member.id, why, next));
            }
            if (member.standing == Standing.RECALLED) {
                unit.awaited++;
                awaiting.computeIfAbsent(member, unused -> new ArrayList<>(1)).add(unit);
            }
        }
        if (unit.awaited == 0) return true;
        members.forEach(member ->
                unitsOf.computeIfAbsent(member, unused -> new ArrayList<>(1)).add(unit));
        return false;
    }

    void giveUp(GiveUp command) {
        Mirror mirror = mirrors.find(command.getEntity());
        if (mirror == null) return;
        if (mirror.standing != Standing.RECALLED) throw Hangup.violation("the entity %d was not recalled", mirror.id);
        mirrors.take(mirror, mirror.check(command.getContent()));
        if (!command.getTravelling().isEmpty())
            mirror.travelling = mirror.type.travelling.check(command.getTravelling());
        // It may have to wait for the rest of its unit, and a flush must not.
        worker.dirty(mirror);
        mirrors.drop(mirror);
    }

    /** If an entity is being recalled, keeps an action until it has left or is back, and says so. */
    boolean defer(Mirror mirror, Runnable action) {
        if (!unitsOf.containsKey(mirror)) return false;
        afterwards.computeIfAbsent(mirror, unused -> new ArrayList<>()).add(action);
        return true;
    }

    /** Lets the core go on with each unit that the game has answered for, and says whether there was one. */
    boolean settle() {
        boolean any = !answered.isEmpty();
        for (Unit unit; (unit = answered.poll()) != null; ) {
            unit.retry.run();
            List<Runnable> deferred = new ArrayList<>();
            for (Mirror member : unit.members) {
                List<Unit> units = requireNonNull(unitsOf.get(member));
                units.remove(unit);
                if (!units.isEmpty()) continue;
                unitsOf.remove(member);
                if (member.standing == Standing.GIVEN_UP) mirrors.putBack(member);
                deferred.addAll(Objects.requireNonNullElse(afterwards.remove(member), List.of()));
            }
            deferred.forEach(Runnable::run);
        }
        return any;
    }

    private void noLongerAwait(Mirror mirror) {
        List<Unit> units = awaiting.remove(mirror);
        if (units == null) return;
        for (Unit unit : units) {
            if (--unit.awaited == 0) answered.add(unit);
        }
    }
}
