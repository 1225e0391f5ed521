package dev.meshkeep.history.replay;

import dev.meshkeep.checkpoint.log.Hashes;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;

/**
 * A number for each key, in 16 bytes a slot however long the key is. It keeps 80 bits of a salted SHA-256 in place of
 * the key, so the chance that any two of ten million keys collide is below one in ten billion.
 */
public final class KeyTable {
    public static final long ABSENT = -1;

    /** A mask for numbers that may be too large to store. */
    public static final long MAX_VALUE = (1L << 45) - 1;

    private static final int VALUE_BITS = 48;
    private static final long VALUE_MASK = (1L << VALUE_BITS) - 1;
    private static final int SHARDS = 16;

    private final MessageDigest sha256 = Hashes.sha256();
    private final byte[] salt = new byte[8];

    /** Pairs of longs: 64 bits of the hash, then 16 more above the value plus one. Shards grow one at a time. */
    private final long[][] shards = new long[SHARDS][32];

    private final int[] sizes = new int[SHARDS];

    public KeyTable() {
        new SecureRandom().nextBytes(salt);
    }

    /** Stores a number below 2^46 with a mark or without, and returns the one that it replaces. */
    public long put(byte[] key, long value, boolean marked) {
        if (value < 0 || value >= VALUE_MASK >> 2) throw new IllegalStateException(value + " does not fit in 46 bits");
        return access(key, (value << 1) | (marked ? 1 : 0)) >> 1;
    }

    public long get(byte[] key) {
        return access(key, ABSENT) >> 1;
    }

    public boolean isMarked(byte[] key) {
        long stored = access(key, ABSENT);
        return stored != ABSENT && (stored & 1) == 1;
    }

    /** Every stored number that has the mark, in rising order. */
    public long[] markedValues() {
        long[] values = new long[Arrays.stream(sizes).sum()];
        int next = 0;
        for (long[] slots : shards) {
            for (int slot = 1; slot < slots.length; slot += 2) {
                long stored = (slots[slot] & VALUE_MASK) - 1;
                if (stored != ABSENT && (stored & 1) == 1) values[next++] = stored >> 1;
            }
        }
        Arrays.sort(values, 0, next);
        return next == values.length ? values : Arrays.copyOf(values, next);
    }

    private long access(byte[] key, long value) {
        sha256.update(salt);
        ByteBuffer hash = ByteBuffer.wrap(sha256.digest(key));
        long high = hash.getLong();
        long low = hash.getLong() & ~VALUE_MASK;
        int shard = hash.get() & (SHARDS - 1);
        long[] slots = shards[shard];
        int slot = find(slots, high, low);
        long old = (slots[slot + 1] & VALUE_MASK) - 1;
        if (value != ABSENT) {
            slots[slot] = high;
            slots[slot + 1] = low | (value + 1);
            if (old == ABSENT && ++sizes[shard] > slots.length / 8 * 3) shards[shard] = doubled(slots);
        }
        return old;
    }

    private static int find(long[] slots, long high, long low) {
        int mask = slots.length - 2;
        int slot = (int) high & mask;
        while (slots[slot + 1] != 0 && (slots[slot] != high || (slots[slot + 1] & ~VALUE_MASK) != low)) {
            slot = (slot + 2) & mask;
        }
        return slot;
    }

    private static long[] doubled(long[] old) {
        long[] slots = new long[2 * old.length];
        for (int from = 0; from < old.length; from += 2) {
            if (old[from + 1] != 0) {
                System.arraycopy(old, from, slots, find(slots, old[from], old[from + 1] & ~VALUE_MASK), 2);
            }
        }
        return slots;
    }
}
