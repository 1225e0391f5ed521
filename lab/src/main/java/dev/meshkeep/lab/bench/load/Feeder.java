package dev.meshkeep.lab.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Packer;
import dev.meshkeep.schemas.PoseRecords;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.entity.Entities;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Hello;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Motion;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.event.Save;
import dev.meshkeep.schemas.wire.Wire;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Vec3;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * A worker's requests without a worker. It keeps nothing per entity, so it can hold a world of any size, and its cost is
 * that of producing alone. For one thread.
 */
public final class Feeder implements AutoCloseable {
    private static final int MAX_UNJUDGED = 4;

    /** Too many for a block of RocksDB to hold two that are alike. */
    private static final int DISTINCT_STATES = 4_096;

    private final long incarnation = new SecureRandom().nextLong(1, Long.MAX_VALUE);
    private final Traffic traffic;
    private final Topics topics;
    private final Wire wire;
    private final int partitions;
    private final Producer<byte[], byte[]> producer;
    private final SplittableRandom random = new SplittableRandom(1);
    private final List<byte[]> states;
    private final Motion motion = Entities.motion(Pose.ORIGIN, Vec3.ZERO);
    private final Callback onLanded = (landed, failure) -> failed(failure);
    private final Packer packer = new Packer(this::send);
    private volatile @Nullable Exception failure;
    private final Deque<CompletableFuture<Void>> unjudged = new ArrayDeque<>();
    private long sequence;

    public Feeder(MeshConfig config, Traffic traffic) {
        this.traffic = traffic;
        topics = config.topics();
        wire = Wire.of(config);
        states = Stream.generate(() -> Mob.random(traffic.stateBytes(), random).state())
                .limit(DISTINCT_STATES)
                .toList();
        producer = config.producer(Map.of("batch.size", 2 << 20, "linger.ms", 40));
        partitions = producer.partitionsFor(topics.checkpoints()).size();
        for (int partition = 0; partition < partitions; partition++)
            add(Topics.PARTITION_KEY, partition, new Hello("feeder"));
    }

    /** Creates a world that nobody holds. */
    public static void store(MeshConfig config, Traffic traffic) {
        try (Feeder feeder = new Feeder(config, traffic);
                Requester requester = Requester.open(config, Rig.PATIENCE)) {
            IntStream.range(0, traffic.entities()).forEach(feeder::create);
            feeder.retire(requester);
        }
    }

    /** Lets go of everything, once it is judged. */
    public void retire(Requester requester) {
        drain(requester);
        requester.fence(incarnation);
    }

    public void create(int number) {
        save(number, true, false);
    }

    public void save(int number, boolean poseOnly) {
        save(number, false, poseOnly);
    }

    /** Returns once the broker has everything on its disk. */
    public void flush() {
        packer.flush();
        producer.flush();
        if (failure != null) throw new UserError("Kafka did not take a save: " + failure.getMessage(), failure);
    }

    /** Flushes, and waits while the store is many flushes behind. The action runs once it has judged this one. */
    public void pace(Requester requester, Runnable whenJudged) {
        flush();
        unjudged.add(requester.barrier().thenRun(whenJudged));
        if (unjudged.size() > MAX_UNJUDGED) UnavailableException.await(unjudged.remove());
    }

    /** Returns once the store has judged everything. */
    public void drain(Requester requester) {
        pace(requester, () -> {});
        UnavailableException.await(unjudged.getLast());
    }

    private void save(int number, boolean creates, boolean poseOnly) {
        Entity entity = poseOnly ? PoseRecords.blank(motion) : whole(number);
        String key = Traffic.keyOf(number);
        add(key, Topics.partitionOf(key, partitions), new Save(1L, creates, poseOnly, "", null, entity));
    }

    private Entity whole(int number) {
        ByteBuffer state = ByteBuffer.wrap(states.get(random.nextInt(states.size())));
        Location at = new Location("", traffic.containerOf(number), "", "");
        return new Entity(Mob.TYPE.name(), 0, 0L, "", false, false, false, false, at, motion, state);
    }

    private void add(String key, int partition, Object body) {
        packer.add(key, partition, new Request(incarnation, ++sequence, false, false, body));
    }

    private void send(String key, int partition, Request request) {
        byte[] value = wire.checkpoints().encode(request);
        var unused = producer.send(
                new ProducerRecord<>(topics.checkpoints(), partition, key.getBytes(UTF_8), value), onLanded);
    }

    private void failed(@Nullable Exception cause) {
        if (cause != null) failure = cause;
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }
}
