package dev.meshkeep.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.meshkeep.checkpoint.log.LogReader;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.checkpoint.service.StoreService;
import dev.meshkeep.checkpoint.service.StoreSettings;
import dev.meshkeep.embedded.EmbeddedBroker;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.topics.Provisioning;
import dev.meshkeep.schemas.topics.TopicOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.utils.Utils;

/** A mesh of its own on the shared broker, and the store instances that a test starts on it. */
public final class LiveMesh implements AutoCloseable {
    public static final Duration PATIENCE = Duration.ofSeconds(90);

    private final MeshConfig config;
    private final int partitions;
    private final Path folder;
    private final Requester requester;
    private final List<AutoCloseable> owned = new CopyOnWriteArrayList<>();

    public LiveMesh(int partitions) {
        this(EmbeddedBroker.shared(), partitions);
    }

    public LiveMesh(EmbeddedBroker broker, int partitions) {
        this.partitions = partitions;
        config = MeshConfig.of(broker.clientProperties()).with(MeshConfig.NAME, "m" + UUID.randomUUID());
        Provisioning.ensure(config, TopicOptions.withPartitions(partitions));
        try {
            folder = Files.createTempDirectory("meshkeep-state");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        requester = own(Requester.open(config, PATIENCE));
    }

    public MeshConfig config() {
        return config;
    }

    public int partitions() {
        return partitions;
    }

    public Requester requester() {
        return requester;
    }

    /** The settings of the instance with this name, whose folder lasts as long as the mesh. */
    public StoreSettings settings(String instance) {
        return StoreSettings.in(folderOf(instance));
    }

    public Path folderOf(String instance) {
        return folder.resolve(instance);
    }

    public StoreService start() {
        return start(settings("only"));
    }

    public StoreService start(StoreSettings settings) {
        return start(config, settings);
    }

    public StoreService start(MeshConfig tuned, StoreSettings settings) {
        StoreService service = own(StoreService.start(tuned, settings));
        await().atMost(PATIENCE)
                .until(() -> service.isReady() || service.failure().isDone());
        assertThat(service.failure()).isNotDone();
        return service;
    }

    public RawWorker worker(String id) {
        return own(new RawWorker(config, partitions, id));
    }

    /** Stores entities as a tool would. */
    public void store(Map<String, Entity> entities) {
        List<Map.Entry<String, Edit>> edits = entities.entrySet().stream()
                .map(entity -> Map.entry(entity.getKey(), Entities.edit(entity.getValue())))
                .toList();
        assertThat(requester.edit(edits).join()).isEmpty();
    }

    /** All that is committed in a topic, once its open transactions have ended. */
    public List<ConsumerRecord<byte[], byte[]>> read(String topic) {
        try (LogReader log = new LogReader(config)) {
            List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
            log.readAll(topic, records::add);
            return records;
        }
    }

    /** Has Kafka compact the entities topic, until each of these Kafka keys is there once. */
    public void compactUntilOneRecordEach(List<String> keys) throws Exception {
        String entities = config.topics().entities();
        try (Admin admin = config.admin()) {
            admin.incrementalAlterConfigs(Map.of(
                            new ConfigResource(ConfigResource.Type.TOPIC, entities),
                            List.of(
                                    set("min.compaction.lag.ms", "0"),
                                    set("min.cleanable.dirty.ratio", "0"),
                                    set("segment.ms", "100")),
                            new ConfigResource(ConfigResource.Type.BROKER, ""),
                            List.of(set("log.cleaner.backoff.ms", "200"))))
                    .all()
                    .get();
        }
        await().atMost(PATIENCE).until(() -> {
            store(Map.of("filler", Entities.in("filler", new byte[0]))); // Only a write closes a segment.
            return read(entities).stream()
                            .filter(version -> keys.contains(new String(version.key(), UTF_8)))
                            .count()
                    == keys.size();
        });
    }

    private static AlterConfigOp set(String name, String value) {
        return new AlterConfigOp(new ConfigEntry(name, value), AlterConfigOp.OpType.SET);
    }

    public <T extends AutoCloseable> T own(T part) {
        owned.add(0, part);
        return part;
    }

    @Override
    public void close() throws Exception {
        for (AutoCloseable part : owned) part.close();
        Utils.delete(folder.toFile());
    }
}
