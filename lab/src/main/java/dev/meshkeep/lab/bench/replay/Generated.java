package dev.meshkeep.lab.bench.replay;

import dev.meshkeep.history.replay.Origin;
import dev.meshkeep.history.replay.Row;
import dev.meshkeep.history.replay.World;
import dev.meshkeep.lab.drill.load.Piece;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Motion;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** A world of pieces with random states, a hundred to a container, that is made as it is read. */
record Generated(int entities) implements World {
    private static final int PER_CONTAINER = 100;

    @Override
    public Origin origin() {
        return new Origin("generated", 0, "");
    }

    @Override
    public void forEach(Consumer<Row> action) {
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < entities; i++) {
            byte[] state = new byte[Piece.STATE_BYTES];
            random.nextBytes(state);
            Location place = new Location("", "c" + i / PER_CONTAINER, "", "");
            Motion motion = new Motion(random.nextFloat(), 0f, random.nextFloat(), 0f, 0f, 0f, 1f, 0f, 0f, 0f);
            Entity entity =
                    new Entity("piece", 1, 0L, "", false, false, false, false, place, motion, ByteBuffer.wrap(state));
            action.accept(new Row(
                    Long.toHexString(random.nextLong()) + "-" + i,
                    new EntityRecord(1L, 1L, 0L, 0L, 0L, 0L, Change.SAVED, 1L, "w1", "", null, entity)));
        }
    }

    /** A sum over keys and contents that does not depend on their order. */
    static long checksumOf(World world) {
        AtomicLong sum = new AtomicLong();
        world.forEach(row -> sum.addAndGet(
                (long) row.key().hashCode() * row.entity().getState().hashCode()
                        + row.entity().getLocation().getContainer().hashCode()));
        return sum.get();
    }

    @Override
    public void close() {}
}
