package dev.meshkeep.checkpoint.request;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.Quarantined;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Makes entries for the quarantine topic. */
public final class Quarantine {
    private static final int MAX_CAUSE_CHARS = 2_000;
    private static final int MAX_KEY_BYTES = 8 * Limits.MAX_TEXT_BYTES;

    private Quarantine() {}

    /** An entry that the topic will take: bad input may be of any size, and must not stop whoever sets it aside. */
    public static Quarantined entry(
            String source,
            int partition,
            long offset,
            String cause,
            byte @Nullable [] key,
            byte @Nullable [] value,
            int maxStateBytes) {
        return new Quarantined(
                source,
                partition,
                offset,
                cause.substring(0, Math.min(cause.length(), MAX_CAUSE_CHARS)),
                head(key, MAX_KEY_BYTES),
                head(value, Limits.maxMessageBytes(maxStateBytes) - (64 << 10)));
    }

    private static @Nullable ByteBuffer head(byte @Nullable [] bytes, int most) {
        return bytes == null ? null : ByteBuffer.wrap(bytes, 0, Math.min(bytes.length, most));
    }
}
