package dev.meshkeep.space;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The container ids of chunks: packed coordinates in the public world, and a hash in a scope. */
public final class ChunkIds {
    private static final String PREFIX = "rt_";
    private static final int BITS = 21;
    private static final int LIMIT = 1 << (BITS - 1);
    private static final Pattern PART = Pattern.compile("c/(-?\\d{1,10})/(-?\\d{1,10})/(-?\\d{1,10})");

    private ChunkIds() {}

    public static String of(String scope, ChunkCoord chunk) {
        if (!scope.isEmpty()) return scoped(scope, chunk.part());
        return PREFIX + (pack(chunk.x()) << (2 * BITS) | pack(chunk.y()) << BITS | pack(chunk.z()));
    }

    /**
     * The chunk that a record was saved in. Empty for a record in a carrier or in another kind of container, for a part
     * id that does not match the container id, and for a scoped record without a part id.
     */
    public static Optional<ChunkCoord> coordOf(String scope, String containerId, String part) {
        try {
            Optional<ChunkCoord> named = part.isEmpty() ? unpack(containerId) : parse(part);
            return named.filter(chunk -> of(scope, chunk).equals(containerId));
        } catch (IllegalArgumentException outOfRange) {
            return Optional.empty();
        }
    }

    static String scoped(String scope, String part) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest((scope + "/" + part).getBytes(UTF_8));
            long id = ByteBuffer.wrap(digest).getLong();
            return PREFIX + Long.toUnsignedString(id == 0 ? 1 : id);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }

    private static long pack(int coordinate) {
        if (coordinate < -LIMIT || coordinate >= LIMIT) {
            throw new IllegalArgumentException("the chunk coordinate %d is outside the public world's %d to %d"
                    .formatted(coordinate, -LIMIT, LIMIT - 1));
        }
        return coordinate & ((1L << BITS) - 1);
    }

    private static Optional<ChunkCoord> unpack(String containerId) {
        if (!containerId.startsWith(PREFIX)) return Optional.empty();
        long id = Long.parseUnsignedLong(containerId.substring(PREFIX.length()));
        return Optional.of(new ChunkCoord(field(id, 2), field(id, 1), field(id, 0)));
    }

    private static int field(long id, int index) {
        return (int) ((id << (Long.SIZE - BITS * (index + 1))) >> (Long.SIZE - BITS));
    }

    private static Optional<ChunkCoord> parse(String part) {
        Matcher xyz = PART.matcher(part);
        if (!xyz.matches()) return Optional.empty();
        return Optional.of(new ChunkCoord(
                Integer.parseInt(xyz.group(1)), Integer.parseInt(xyz.group(2)), Integer.parseInt(xyz.group(3))));
    }
}
