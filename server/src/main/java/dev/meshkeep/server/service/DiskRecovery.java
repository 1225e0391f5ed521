package dev.meshkeep.server.service;

import dev.meshkeep.embedded.EmbeddedBroker;
import dev.meshkeep.server.data.DataFolder;
import dev.meshkeep.server.settings.Keys;
import dev.meshkeep.server.settings.Settings;
import dev.meshkeep.transport.Retry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Makes room on a full disk by compacting the history, which only a running broker can do. */
final class DiskRecovery {
    /** With less room than this, the broker itself would fail. */
    private static final long FLOOR_BYTES = 8 << 20;

    private static final Duration LOOK_EVERY = Duration.ofMillis(50);
    private static final Duration QUIET = Duration.ofSeconds(3);
    private static final Map<String, String> EAGER = Map.of(
            "log.cleaner.backoff.ms",
            "100",
            "log.cleaner.min.cleanable.ratio",
            "0",
            "log.segment.delete.delay.ms",
            "0");

    private DiskRecovery() {}

    /** Whether the disk is short of its reserve, by less than the embedded broker holds. */
    static boolean mayHelp(Settings settings) throws IOException {
        Path kafka = new DataFolder(settings.get(Keys.DATA)).kafka();
        long freeBytes = kafka.toFile().getUsableSpace();
        long shortBytes = settings.get(Keys.DISK_RESERVE) - freeBytes;
        if (shortBytes <= 0 || freeBytes < FLOOR_BYTES || !KafkaAccess.isEmbedded(settings)) return false;
        try (Stream<Path> files = Files.walk(kafka)) {
            return files.mapToLong(file -> file.toFile().length()).sum() > shortBytes;
        }
    }

    /** Runs the broker alone, on a port that no worker knows, until it has compacted what the history window allows. */
    static void run(Settings settings, DataFolder folder) {
        LoggerFactory.getLogger(DiskRecovery.class)
                .info("The disk is full, so the history is compacted before the start");
        try (EmbeddedBroker broker =
                EmbeddedBroker.on(folder.kafka()).set(EAGER).start()) {
            KafkaAccess.provision(settings, KafkaAccess.configFor(settings, broker));
            AtomicLong busyNanos = new AtomicLong(System.nanoTime());
            Retry.every(LOOK_EVERY).until(() -> {
                if (EmbeddedBroker.isCompacting()) busyNanos.set(System.nanoTime());
                return System.nanoTime() - busyNanos.get() >= QUIET.toNanos()
                        || folder.kafka().toFile().getUsableSpace() < FLOOR_BYTES;
            });
        }
    }
}
