package dev.meshkeep.lab.drill.load;

import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.lab.drill.ledger.Copy;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.worker.EntityType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;

/** The one kind of entity in drills and benchmarks. Its stored state is {@link #STATE_BYTES} long. */
public final class Piece {
    public static final int STATE_BYTES = 350;
    public static final EntityType<Piece> TYPE = declare(EntityType.inWorld("piece", Piece::new));

    private static final int FILLING_BYTES = STATE_BYTES
            - StateBlob.of(Map.of(
                            "stamp",
                            new byte[Long.BYTES],
                            "item",
                            new byte[Long.BYTES],
                            "filling",
                            Codecs.BYTES.encode(new byte[0])))
                    .length;

    /** Names its last change. */
    public long stamp;

    public long item;

    /** When it was last captured, by {@link System#nanoTime}, if it is {@link #timed}. */
    public long capturedNanos;

    public boolean timed;

    /** Its place in a {@link Pieces}. */
    int index = -1;

    private byte[] filling = new byte[0];

    private Piece() {}

    /** Filled with random bytes, which no compression flatters. */
    public static Piece carrying(long item) {
        Piece piece = new Piece();
        piece.item = item;
        piece.filling = new byte[FILLING_BYTES];
        ThreadLocalRandom.current().nextBytes(piece.filling);
        return piece;
    }

    /** The same fields, for a type with another name or lifetime. */
    public static EntityType<Piece> declare(EntityType.Builder<Piece> type) {
        return type.field("stamp", Codecs.LONG, Piece::captureStamp, (piece, stamp) -> piece.stamp = stamp)
                .field("item", Codecs.LONG, piece -> piece.item, (piece, item) -> piece.item = item)
                .field("filling", Codecs.BYTES, piece -> piece.filling, (piece, bytes) -> piece.filling = bytes)
                .build();
    }

    /** Every piece in a store. */
    public static List<Copy> storedIn(WorldReader store) {
        List<Copy> copies = new ArrayList<>();
        store.forEach(Filter.ALL.ofType(TYPE.name()), stored -> {
            Map<String, byte[]> state = StateBlob.parse(
                    StateBlob.bytesOf(stored.record().getEntity().getState()));
            copies.add(new Copy(
                    stored.key(),
                    Codecs.LONG.decode(Objects.requireNonNull(state.get("stamp"))),
                    Codecs.LONG.decode(Objects.requireNonNull(state.get("item")))));
        });
        return copies;
    }

    private long captureStamp() {
        if (timed) capturedNanos = System.nanoTime();
        return stamp;
    }
}
