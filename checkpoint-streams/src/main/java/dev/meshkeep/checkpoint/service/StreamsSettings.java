package dev.meshkeep.checkpoint.service;

import dev.meshkeep.checkpoint.store.StoreMemory;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.MeshConfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;

/** The settings of Kafka Streams. The user's Kafka settings override all but those that the guarantees rest on. */
final class StreamsSettings {
    private StreamsSettings() {}

    static Properties of(MeshConfig config, StoreSettings settings, int partitions, StoreMemory memory) {
        int maxMessageBytes = Limits.maxMessageBytes(settings.maxStateBytes());
        Map<String, Object> defaults = new HashMap<>();
        defaults.put("num.stream.threads", Math.min(settings.threads(), partitions));
        defaults.put("num.standby.replicas", settings.standbys());
        defaults.put("statestore.cache.max.bytes", 0);
        defaults.put("statestore.uncommitted.max.bytes", memory.uncommittedBytes());

        // CommitPacer asks for commits sooner, and can do so only between two polls.
        defaults.put("commit.interval.ms", CommitPacer.INTERVAL_MS);
        defaults.put("poll.ms", CommitPacer.TICK.toMillis());
        defaults.put("max.task.idle.ms", -1);
        defaults.put("buffered.records.per.partition", 10_000);
        defaults.put("consumer.max.poll.records", 2_000);
        defaults.put("consumer.receive.buffer.bytes", -1);
        defaults.put("consumer.fetch.max.bytes", 8 << 20);
        defaults.put("main.consumer.max.partition.fetch.bytes", 4 << 20);
        defaults.put("restore.consumer.max.poll.records", 10_000);
        defaults.put("restore.consumer.fetch.max.wait.ms", 100);
        // No verdict waits for these records, but whatever lingers until a commit makes that longer.
        defaults.put("producer.linger.ms", 50);
        defaults.put("producer.batch.size", Math.min(2 << 20, (8 << 20) / partitions));
        defaults.put("producer.send.buffer.bytes", -1);
        defaults.put("producer.max.request.size", 2 * maxMessageBytes);
        defaults.put("producer.buffer.memory", Math.max(48L << 20, 4L * maxMessageBytes));
        defaults.put("retry.backoff.ms", 20);

        // A restart takes over at once under its old name. The others wait for the session and the transaction to end.
        defaults.put("main.consumer.group.instance.id", instanceId(settings.stateFolder()));
        defaults.put("main.consumer.session.timeout.ms", 6_000);
        defaults.put("main.consumer.heartbeat.interval.ms", 500);
        defaults.put("producer.transaction.timeout.ms", 6_000);
        // A thread that is stuck, as on a stalled disk, keeps its session alive for this long.
        defaults.put("main.consumer.max.poll.interval.ms", 20_000);
        defaults.put("probing.rebalance.interval.ms", 60_000);

        Properties all = new Properties();
        all.putAll(config.kafka(defaults));
        all.put("application.id", config.topics().mesh());
        all.put("state.dir", settings.stateFolder().toString());
        all.put("processing.guarantee", "exactly_once_v2");
        all.put("enable.transactional.statestores", true);
        all.put("production.exception.handler", StreamsProducer.AlwaysFail.class);
        // With a second request in flight, the producer retries one that is out of sequence without end.
        all.put("producer.max.in.flight.requests.per.connection", 1);
        // Streams would retry a record for weeks, though its transaction is over within seconds.
        all.put("producer.delivery.timeout.ms", (int) (30_000 + number(all, "request.timeout.ms")));
        all.put("main.consumer.auto.offset.reset", settings.skipLostInput() ? "earliest" : "none");
        URI url = settings.advertisedUrl();
        if (url != null) all.put("application.server", url.getHost() + ":" + portOf(url));
        return all;
    }

    static long transactionTimeoutMs(Properties settings) {
        return number(settings, "producer.transaction.timeout.ms");
    }

    private static long number(Properties settings, String key) {
        return Long.parseLong(String.valueOf(settings.get(key)).strip());
    }

    static int portOf(URI url) {
        return url.getPort() >= 0 ? url.getPort() : "https".equals(url.getScheme()) ? 443 : 80;
    }

    static String instanceId(Path folder) {
        Path file = folder.resolve("instance-id");
        try {
            if (!Files.exists(file) || Files.size(file) == 0) {
                Files.writeString(file, UUID.randomUUID().toString());
            }
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw new UncheckedIOException("cannot keep the instance's id in %s: %s".formatted(file, e), e);
        }
    }
}
