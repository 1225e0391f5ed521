package dev.meshkeep.checkpoint.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.schemas.wire.Framing;
import dev.meshkeep.schemas.wire.Wire;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Follows the workers' ids and addresses. It connects at the first refresh. Safe on any thread. */
public final class Members implements AutoCloseable {
    private final Tail tail;
    private final Framing<Assignment> framing;
    private final Map<String, Member> byKey = new ConcurrentHashMap<>();

    public Members(MeshConfig config) {
        framing = Wire.of(config).assignments();
        tail = new Tail(config, config.topics().assignments());
    }

    /** As of the last refresh. */
    public @Nullable Member find(long incarnation) {
        return byKey.get(Topics.MEMBER_PREFIX + Topics.hex(incarnation));
    }

    public synchronized void refresh() {
        tail.readNew(() -> {}, logged -> {
            String key = new String(logged.key(), UTF_8);
            if (!key.startsWith(Topics.MEMBER_PREFIX)) return;
            if (logged.value() == null) byKey.remove(key);
            else if (framing.decode(logged.value()).getBody() instanceof Member member) byKey.put(key, member);
        });
    }

    @Override
    public synchronized void close() {
        tail.close();
    }
}
