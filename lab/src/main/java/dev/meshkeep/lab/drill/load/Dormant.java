package dev.meshkeep.lab.drill.load;

import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Motion;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.server.errors.Failures;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.state.StateBlob;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** The bulk of a large world: entities that are stored, in containers that nobody simulates. */
public record Dormant(int count) {
    private static final String SCOPE = "dormant";
    private static final int MAX_COUNT = 100_000_000;

    private static final int BATCH = 10_000;
    private static final int BATCHES_IN_FLIGHT = 4;
    private static final int PER_CONTAINER = 100;
    private static final int FILLING_BYTES = Piece.STATE_BYTES - stateOf(new byte[0]).length;

    public Dormant {
        if (count < 0 || count > MAX_COUNT) {
            throw new UserError("--dormant must be from 0 to %d, not %d".formatted(MAX_COUNT, count));
        }
    }

    /** Returns once all are acknowledged. */
    public void store(Rig rig, MeshConfig config) {
        try (Requester requester = Requester.open(config, Rig.PATIENCE)) {
            Queue<CompletableFuture<List<Refused>>> inFlight = new ArrayDeque<>();
            for (int first = 0; first < count; first += BATCH) {
                if (inFlight.size() == BATCHES_IN_FLIGHT) confirm(inFlight.remove());
                inFlight.add(requester.edit(IntStream.range(first, Math.min(count, first + BATCH))
                        .mapToObj(Dormant::edit)
                        .toList()));
            }
            inFlight.forEach(Dormant::confirm);
        } catch (CompletionException e) {
            throw new UserError("%s; the logs are in %s".formatted(Failures.describe(e), rig.keep()), e);
        }
    }

    public long missingFrom(Rig rig, WorldReader store) {
        return count - rig.read(() -> store.count(SCOPE, ""));
    }

    private static void confirm(CompletableFuture<List<Refused>> batch) {
        List<Refused> refusals = batch.join();
        if (!refusals.isEmpty()) throw new UserError("the store refused an entity: " + refusals.get(0));
    }

    private static Map.Entry<String, Edit> edit(int number) {
        byte[] filling = new byte[FILLING_BYTES];
        ThreadLocalRandom.current().nextBytes(filling);
        Entity entity = new Entity();
        entity.setTypeName("rock");
        entity.setName("");
        entity.setLocation(new Location(SCOPE, "far" + number / PER_CONTAINER, "", ""));
        entity.setMotion(Motion.newBuilder().build());
        entity.setState(ByteBuffer.wrap(stateOf(filling)));
        return Map.entry("rock:" + number, Edit.newBuilder().setEntity(entity).build());
    }

    private static byte[] stateOf(byte[] filling) {
        return StateBlob.of(Map.of("filling", filling));
    }
}
