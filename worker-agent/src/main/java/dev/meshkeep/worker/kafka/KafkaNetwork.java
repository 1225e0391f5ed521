package dev.meshkeep.worker.kafka;

import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.query.QueryPage;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.wire.Wire;
import dev.meshkeep.worker.link.Link;
import dev.meshkeep.worker.link.Network;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A mesh that is reached over Kafka, in real time. */
public final class KafkaNetwork implements Network {
    private final MeshConfig config;
    private final Supplier<Wire> wire;
    private final Duration stallTimeout;
    private final RandomGenerator random;
    private final HttpQueries queries;

    public KafkaNetwork(MeshConfig config, Duration stallTimeout) {
        this(config, lazyWire(config), stallTimeout);
    }

    KafkaNetwork(MeshConfig config, Supplier<Wire> wire, Duration stallTimeout) {
        config.kafka(Map.of()); // Settings without an address are refused here, and not on a link's thread.
        Lifeline.isWanted(config);
        this.config = config;
        this.wire = wire;
        this.queries = new HttpQueries(config.settings());
        this.stallTimeout = stallTimeout;
        // Two streams with their own seeds, since a key must not repeat among all the processes that a world ever has.
        SecureRandom seeds = new SecureRandom();
        SplittableRandom first = new SplittableRandom(seeds.nextLong());
        SplittableRandom second = new SplittableRandom(seeds.nextLong()).split();
        this.random = () -> first.nextLong() ^ second.nextLong();
    }

    @Override
    public Link connect(long incarnation) {
        return new KafkaLink(new Session(config, wire, incarnation), stallTimeout);
    }

    @Override
    public CompletableFuture<QueryPage> query(EntityQuery query) {
        return queries.ask(query);
    }

    @Override
    public RandomGenerator random() {
        return random;
    }

    /** This is a call that can fail, so a link's thread makes it. */
    private static Supplier<Wire> lazyWire(MeshConfig config) {
        AtomicReference<@Nullable Wire> known = new AtomicReference<>();
        return () -> {
            Wire found = known.get();
            if (found == null) {
                found = Wire.ofWorker(config);
                known.set(found);
            }
            return found;
        };
    }
}
