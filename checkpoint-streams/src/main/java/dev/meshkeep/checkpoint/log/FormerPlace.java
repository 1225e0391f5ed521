package dev.meshkeep.checkpoint.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * The Kafka header in which a whole record of the entities topic says where its key's record was before. With it, the past of
 * a place follows from the present and from what has been logged since.
 *
 * @param place null if that is where it is now, and empty if the key had no entity and no message
 */
public record FormerPlace(@Nullable String place) implements Header {
    public static final FormerPlace SAME = new FormerPlace(null);
    public static final FormerPlace NONE = new FormerPlace("");

    private static final String KEY = "was";

    /** Null for a record of the first release, which wrote no such header. */
    public static @Nullable FormerPlace of(ConsumerRecord<?, ?> logged) {
        Header was = logged.headers().lastHeader(KEY);
        if (was == null) return null;
        return was.value() == null ? SAME : new FormerPlace(new String(was.value(), UTF_8));
    }

    @Override
    public String key() {
        return KEY;
    }

    @Override
    public byte @Nullable [] value() {
        return place == null ? null : place.getBytes(UTF_8);
    }
}
