package dev.meshkeep.checkpoint.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.rule.Header;
import java.nio.ByteBuffer;

/**
 * RocksDB's keys and values. Keys and places hold no NUL, so it ends a place.
 *
 * <pre>
 * h key          the header, which is all that a save needs to read
 * p place 0 key  the record as it stands in the changelog, so that a container is one scan
 * r name         a control row
 * s scope        the number of records in the scope
 * m name         a fact about the store itself
 * </pre>
 */
final class Layout {
    /** A store with another version is rebuilt from the changelogs. */
    static final int VERSION = 1;

    static final String HEADERS = "h";
    static final String ROWS = "r";
    static final String SCOPES = "s";

    static final String ORIGIN = "morigin";
    static final String COUNT = "mcount";
    static final String ENTITIES_OFFSET = "mentities";
    static final String CONTROL_OFFSET = "mcontrol";
    static final String CHECKPOINTED_AT = "mtime";

    private static final int FIXED_HEADER_BYTES = 5 * Long.BYTES + 1 + Short.BYTES;

    private Layout() {}

    static String recordsIn(String place) {
        return "p" + place + '\0';
    }

    static byte[] encode(Header header) {
        byte[] place = header.place().getBytes(UTF_8);
        byte[] scope = header.scope().getBytes(UTF_8);
        return ByteBuffer.allocate(FIXED_HEADER_BYTES + place.length + scope.length)
                .putLong(header.epoch())
                .putLong(header.version())
                .putLong(header.holder())
                .putLong(header.sequence())
                .putLong(header.unloadedUnder())
                .put((byte) ((header.deleted() ? 1 : 0) | (header.restorable() ? 2 : 0)))
                .putShort((short) place.length)
                .put(place)
                .put(scope)
                .array();
    }

    static Header decode(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        int flags = in.get(5 * Long.BYTES);
        int scopeAt = FIXED_HEADER_BYTES + in.getShort(5 * Long.BYTES + 1);
        return new Header(
                in.getLong(),
                in.getLong(),
                in.getLong(),
                in.getLong(),
                in.getLong(),
                (flags & 1) != 0,
                (flags & 2) != 0,
                new String(bytes, FIXED_HEADER_BYTES, scopeAt - FIXED_HEADER_BYTES, UTF_8),
                new String(bytes, scopeAt, bytes.length - scopeAt, UTF_8));
    }
}
