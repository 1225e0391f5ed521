package dev.meshkeep.ops.store;

import dev.meshkeep.embedded.EmbeddedBroker;
import dev.meshkeep.history.archive.Archive;
import dev.meshkeep.history.replay.Erasures;
import dev.meshkeep.history.replay.LogPast;
import dev.meshkeep.history.rollback.Orders;
import dev.meshkeep.history.rollback.RollbackTimes;
import dev.meshkeep.history.snapshot.SnapshotFolder;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.server.data.DataFolder;
import dev.meshkeep.server.data.HeldFolder;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.server.service.KafkaAccess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The past of a mesh whose service does not run. */
final class Offline implements AutoCloseable {
    private @Nullable HeldFolder held;
    private @Nullable EmbeddedBroker broker;
    private @Nullable MeshConfig kafka;

    /** Reads what a data folder has. Its embedded broker is started for the while, and nothing else. */
    Archive inFolder(DataFolder folder) throws IOException {
        if (Files.notExists(folder.serviceLogin())) {
            throw new UserError(
                    "no service has run on %s; pass --data, --url, --client or --snapshots".formatted(folder.root()));
        }
        MeshConfig config = MeshConfig.load(folder.serviceLogin());
        if (Files.notExists(folder.kafkaPassword())) return from(folder.serviceLogin(), folder.snapshots(), "");
        if (Files.notExists(folder.kafka()))
            return from(null, folder.snapshots(), config.topics().mesh());
        held = HeldFolder.take(folder.root());
        Map<Integer, Long> compacted = compactedUpTo(folder, config.topics().entities());
        // Looking at the past must not destroy it.
        broker = EmbeddedBroker.on(folder.kafka())
                .set(Map.of("log.cleaner.enable", "false"))
                .start();
        Map<String, String> settings = new HashMap<>(config.settings());
        settings.putAll(broker.clientProperties());
        return over(MeshConfig.of(settings), compacted, folder.snapshots());
    }

    /** Reads a cluster, snapshots or both. */
    Archive from(@Nullable Path client, @Nullable Path snapshots, String mesh) {
        if (client == null)
            return new Archive(
                    List.of(), new SnapshotFolder(Objects.requireNonNull(snapshots), mesh), () -> Erasures.NONE);
        MeshConfig config = MeshConfig.load(client);
        KafkaAccess.checkReachable(config);
        return over(
                config,
                null,
                snapshots != null
                        ? snapshots
                        : new DataFolder(client.toAbsolutePath().resolveSibling("")).snapshots());
    }

    /** The time itself, or the last one before a rollback that was under way then. Call it after the archive is opened. */
    long outsideRollbacks(long timeMs) {
        if (kafka == null) return timeMs;
        try (Orders orders = new Orders(kafka)) {
            return new RollbackTimes(kafka, orders).lastWithout(timeMs);
        }
    }

    private Archive over(MeshConfig config, @Nullable Map<Integer, Long> compacted, Path snapshots) {
        kafka = config;

        return new Archive(
                List.of(new LogPast(config, compacted)),
                new SnapshotFolder(snapshots, config.topics().mesh()),
                () -> Erasures.read(config));
    }

    /** A broker that has been stopped for days has compacted nothing meanwhile, and its own record says how far it got. */
    private static Map<Integer, Long> compactedUpTo(DataFolder folder, String topic) throws IOException {
        Path checkpoint = folder.kafka().resolve("cleaner-offset-checkpoint");
        if (Files.notExists(checkpoint)) return Map.of();
        return Files.readAllLines(checkpoint).stream()
                .map(line -> line.split(" ", -1))
                .filter(words -> words.length == 3 && words[0].equals(topic))
                .collect(Collectors.toMap(words -> Integer.valueOf(words[1]), words -> Long.valueOf(words[2])));
    }

    @Override
    public void close() throws IOException {

        if (broker != null) broker.close();
        if (held != null) held.close();
    }
}
