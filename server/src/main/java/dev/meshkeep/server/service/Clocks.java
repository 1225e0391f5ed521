package dev.meshkeep.server.service;

import dev.meshkeep.server.data.DataFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/** Gives the clocks by which things expire, and notes in the data folder until when the service ran. */
final class Clocks {
    static final Duration NOTE_EVERY = Duration.ofSeconds(5);

    private final Path note;
    private final long lastRanAtMs;
    private final Map<Duration, ExpiryClock> byKept = new ConcurrentHashMap<>();

    Clocks(DataFolder folder) throws IOException {
        note = folder.lastRun();
        if (Files.notExists(note)) noteRunning();
        lastRanAtMs = Files.getLastModifiedTime(note).toMillis();
    }

    /** Unix milliseconds, for judging the age of what is kept for so long. */
    LongSupplier forExpiryAfter(Duration kept) {
        return byKept.computeIfAbsent(
                kept,
                any -> new ExpiryClock(
                        kept, lastRanAtMs, System::currentTimeMillis, () -> System.nanoTime() / 1_000_000));
    }

    void noteRunning() throws IOException {
        Files.setLastModifiedTime(Files.write(note, new byte[0]), FileTime.fromMillis(System.currentTimeMillis()));
    }
}
