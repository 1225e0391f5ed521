package dev.meshkeep.worker.internal.ownership;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.CancelClaimKey;
import dev.meshkeep.schemas.event.ClaimKey;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Peek;
import dev.meshkeep.schemas.event.Peeked;
import dev.meshkeep.schemas.event.Release;
import dev.meshkeep.schemas.event.Reserved;
import dev.meshkeep.schemas.event.Save;
import dev.meshkeep.worker.Container.Seeder;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.MeshException.Kind;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.RemoteGame;
import dev.meshkeep.worker.internal.containers.LeasedContainer;
import dev.meshkeep.worker.internal.game.Promise;
import dev.meshkeep.worker.internal.log.Inbox;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.log.Promises;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Seeds a container once: a marker record is reserved by key, and created atomically with the spawns. */
public final class Seeds {

    private record Seed(LeasedContainer container, Consumer<Seeder> seeder, Promise<Boolean> promise) {}

    private final Outbox outbox;
    private final Inbox inbox;
    private final Promises promises;
    private final AtomicWrites atomicWrites;
    private final RemoteGame game;
    private final Map<String, Seed> waiting = new HashMap<>();

    public Seeds(Outbox outbox, Inbox inbox, Promises promises, AtomicWrites atomicWrites, RemoteGame game) {
        this.game = game;
        this.outbox = outbox;
        this.inbox = inbox;
        this.promises = promises;
        this.atomicWrites = atomicWrites;
    }

    public Promise<Boolean> seedOnce(LeasedContainer container, String name, Consumer<Seeder> seeder) {
        String key = Limits.checkKey(
                "seed's key", "seed:%s:%s".formatted(container.id(), Limits.checkKey("seed's name", name)));
        Promise<Boolean> promise = promises.open(key);
        if (!container.isLeased()) {
            promise.succeed(false);
            return promise;
        }
        Seed earlier = waiting.put(key, new Seed(container, seeder, promise));
        if (earlier != null) {
            earlier.promise().succeed(false);
            return promise;
        }
        // Most calls find the marker, and a read costs less than a grant and a release.
        inbox.expect(outbox.add(key, new Peek()), Peeked.class, answer -> {
            if (answer.getFound() == null) {
                outbox.add(key, new ClaimKey(false, 0L, 0L));
            } else {
                found(key);
            }
        });
        return promise;
    }

    public void found(String key) {
        Seed seed = waiting.remove(key);
        if (seed != null) seed.promise().succeed(false);
    }

    public void reserved(Reserved reserved) {
        String key = reserved.getKey();
        Seed seed = waiting.get(key);
        if (seed == null) return;
        boolean isWanted = seed.container().isLeased() && !seed.promise().isDone();
        if (isWanted && !game.isPrepared(seed.seeder(), () -> reserved(reserved))) return;
        waiting.remove(key);
        if (!seed.container().isLeased()) seed.promise().succeed(false);
        if (!seed.promise().isDone()) run(seed);
        if (seed.promise().isDone()) {
            outbox.add(key, new CancelClaimKey());
            return;
        }
        // Owned, so that nothing restores it; in the container, so that it is rolled back and counted with the rest.
        Entity marker = new Entity(
                Limits.SEED_TYPE,
                0,
                0L,
                "",
                false,
                true,
                false,
                false,
                seed.container().location,
                HeldEntity.AT_REST,
                ByteBuffer.allocate(0));
        outbox.add(key, new Save(reserved.getEpoch(), true, false, "seeded", null, marker));
        outbox.add(key, new Release(reserved.getEpoch(), 0L, "", null));
        outbox.sendThen(() -> seed.promise().succeed(true));
    }

    private void run(Seed seed) {
        try {
            atomicWrites.run(
                    null,
                    List.of(),
                    together -> seed.seeder().accept(new Seeder() {
                        @Override
                        public <T> T spawn(EntityType<T> type, T entity) {
                            return spawn(type, entity, Place.in(seed.container()));
                        }

                        @Override
                        public <T> T spawn(EntityType<T> type, T entity, Place place) {
                            return together.spawn(type, entity, place);
                        }
                    }));
        } catch (Throwable e) {
            seed.promise().fail(Kind.FAILED, "failed, and spawned nothing: " + e, e);
        }
    }
}
