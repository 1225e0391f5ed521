package dev.meshkeep.server.data;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Reports a disk that is filling up while there is still room to stop cleanly. */
public final class DiskWatch implements AutoCloseable {
    private static final long INTERVAL_MS = 100;

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

    public DiskWatch(Path folder, long reserveBytes, Consumer<Throwable> onFull) {
        Runnable look = () -> {
            try {
                check(folder, reserveBytes);
            } catch (IOException full) {
                onFull.accept(full);
            }
        };
        var unused = timer.scheduleWithFixedDelay(look, INTERVAL_MS, INTERVAL_MS, TimeUnit.MILLISECONDS);
    }

    /** Throws if the folder's disk has less room than the reserve. A folder that does not exist has no disk yet. */
    public static void check(Path folder, long reserveBytes) throws IOException {
        long free = folder.toFile().getUsableSpace();
        if (free < reserveBytes && folder.toFile().isDirectory()) {
            throw new IOException(
                    "the disk of %s is full: %d MiB are free, and disk-reserve is %d MiB; make room, or shorten history-window if the broker is embedded, and start again; nothing acknowledged is lost"
                            .formatted(folder, free >> 20, reserveBytes >> 20));
        }
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
