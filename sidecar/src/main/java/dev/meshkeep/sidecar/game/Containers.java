package dev.meshkeep.sidecar.game;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.sidecar.protocol.ContainerGained;
import dev.meshkeep.sidecar.protocol.ContainerTaken;
import dev.meshkeep.sidecar.protocol.DepartureKind;
import dev.meshkeep.sidecar.protocol.Place;
import dev.meshkeep.sidecar.protocol.Seed;
import dev.meshkeep.sidecar.protocol.SeedOnce;
import dev.meshkeep.sidecar.protocol.Seeded;
import dev.meshkeep.sidecar.wire.Hangup;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.RemoteGame;
import dev.meshkeep.worker.Worker;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A game's leases: when they are ready, and how they are seeded. */
final class Containers {
    /** A seeder that spawns what the game has answered with. */
    private static final class Seeding implements Consumer<Container.Seeder> {
        final long call;

        @Nullable
        Runnable retry;

        @Nullable
        Consumer<Container.Seeder> answer;

        Seeding(long call) {
            this.call = call;
        }

        @Override
        public void accept(Container.Seeder seeder) {
            requireNonNull(answer).accept(seeder);
        }
    }

    private final Outlet outlet;
    private final Worker worker;
    private final RemoteGame.Core core;
    private final Calls calls;
    private final Mirrors mirrors;
    private final Mutations mutations;
    private final Map<String, Queue<Runnable>> untaken = new HashMap<>();
    private final Map<Long, Seeding> asked = new HashMap<>();

    Containers(Outlet outlet, Worker worker, RemoteGame.Core core, Calls calls, Mirrors mirrors, Mutations mutations) {
        this.outlet = outlet;
        this.worker = worker;
        this.core = core;
        this.calls = calls;
        this.mirrors = mirrors;
        this.mutations = mutations;
    }

    static Container require(Worker worker, String id) {
        return worker.container(id)
                .orElseThrow(() -> new MeshException(
                        MeshException.Kind.NOT_HELD, "this worker has no container " + Limits.fitText(id)));
    }

    void gained(Container container) {
        untaken.computeIfAbsent(container.id(), id -> new ArrayDeque<>(1)).add(core.delayReady(container));
        outlet.tell(new ContainerGained(Translation.write(container.area())));
    }

    void taken(ContainerTaken taken) {
        Queue<Runnable> leases = untaken.get(taken.getId());
        if (leases == null) throw Hangup.violation("the container %s was not gained", Limits.fitText(taken.getId()));
        leases.remove().run();
        if (leases.isEmpty()) untaken.remove(taken.getId());
    }

    void seedOnce(long call, SeedOnce seed) {
        if (call == 0) throw Hangup.violation("a SeedOnce needs a call");
        Optional<Container> container = worker.container(seed.getContainer());
        if (container.isEmpty()) calls.done(call, false);
        else calls.answer(call, () -> container.get().seedOnce(seed.getName(), new Seeding(call)), ran -> ran);
    }

    boolean isPrepared(Consumer<Container.Seeder> seeder, Runnable retry) {
        Seeding seeding = (Seeding) seeder;
        if (seeding.answer != null) return true;
        seeding.retry = retry;
        if (asked.put(seeding.call, seeding) == null) outlet.tell(new Seed(seeding.call));
        return false;
    }

    void seeded(Seeded seeded) {
        Seeding seeding = asked.remove(seeded.getSeeding());
        if (seeding == null) throw Hangup.violation("no Seed came for the call %d", seeded.getSeeding());
        List<Mirror> spawns =
                seeded.getSpawns().stream().map(mutations::introduce).toList();
        seeding.answer = seeder -> {
            if (seeded.getFailure() != null) throw new GameException(seeded.getFailure());
            for (int i = 0; i < spawns.size(); i++) {
                Mirror mirror = spawns.get(i);
                Place place = seeded.getSpawns().get(i).getPlace();
                if (place.getWhere() == null) seeder.spawn(mirror.type.core, mirror);
                else seeder.spawn(mirror.type.core, mirror, mirrors.resolve(place));
                mirror.givenName = null;
            }
        };
        requireNonNull(seeding.retry).run();
        spawns.stream()
                .filter(mirror -> !worker.holds(mirror))
                .forEach(mirror -> mirrors.left(mirror, DepartureKind.REJECTED));
    }
}
