package dev.meshkeep.history.snapshot;

import dev.meshkeep.history.replay.Origin;
import dev.meshkeep.history.replay.Row;
import dev.meshkeep.history.replay.World;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The snapshots of one mesh that the service manages. It touches no file that has another kind of name. */
public final class SnapshotFolder {
    private static final Logger LOG = LoggerFactory.getLogger(SnapshotFolder.class);
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss.SSS'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** A snapshot, as its header describes it. */
    public record Entry(Path file, Origin origin, long count) {}

    private final Path folder;
    private final String mesh;

    public SnapshotFolder(Path folder, String mesh) {
        this.folder = folder;
        this.mesh = mesh;
    }

    /** The snapshots, oldest first. */
    public List<Entry> list() {
        List<Entry> entries = new ArrayList<>();
        for (Path file : files(Pattern.quote(mesh) + "-\\d{8}T\\d{6}\\.\\d{3}Z\\.avro")) {
            try (SnapshotReader reader = SnapshotReader.of(file)) {
                entries.add(new Entry(file, reader.origin(), reader.count()));
            } catch (IllegalArgumentException | UncheckedIOException e) {
                LOG.warn("skipping a snapshot: {}", e.getMessage());
            }
        }
        return entries;
    }

    /** The newest snapshot that is not later than a time. */
    public Optional<Entry> latestAt(long timeMs) {
        return list().stream().filter(entry -> entry.origin().asOf() <= timeMs).reduce((older, newer) -> newer);
    }

    public synchronized Entry add(World world) throws IOException {
        Path file = folder.resolve("%s-%s.avro"
                .formatted(
                        mesh, STAMP.format(Instant.ofEpochMilli(world.origin().asOf()))));
        return new Entry(file, world.origin(), write(world, file));
    }

    /**
     * Keeps the newest snapshots of a world. Those of another are left alone: after a disaster, the snapshots of the
     * new and empty world must not push out the last good ones.
     */
    public synchronized void keepNewest(int count, String worldId) throws IOException {
        List<Entry> own = list().stream()
                .filter(entry -> entry.origin().worldId().equals(worldId))
                // Those from a clock that was ahead go first, or each new one would be the oldest.
                .sorted(Comparator.comparing(
                        entry -> !isInTheFuture(entry.origin().asOf())))
                .toList();
        for (Entry old : own.subList(0, Math.max(0, own.size() - count))) Files.deleteIfExists(old.file());
    }

    /** Writes a snapshot again without some entities, if it has any of them. */
    public synchronized void remove(Entry snapshot, Predicate<Row> unwanted) throws IOException {
        try (World world = SnapshotReader.of(snapshot.file())) {
            AtomicBoolean found = new AtomicBoolean();
            world.only(unwanted).forEach(row -> found.set(true));
            if (found.get()) write(world.only(unwanted.negate()), snapshot.file());
        }
    }

    /** Instances that share the folder have clocks that differ a little. */
    static boolean isInTheFuture(long timeMs) {
        return timeMs > System.currentTimeMillis() + Duration.ofMinutes(1).toMillis();
    }

    long usableBytes() {
        return folder.toFile().getUsableSpace();
    }

    /** A scratch file on the folder's disk. */
    private AtomicFile draft() throws IOException {
        Files.createDirectories(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        return new AtomicFile(folder);
    }

    /** Deletes what a crash left half written. */
    public void deleteDraftsOlderThan(Duration age) throws IOException {
        for (Path draft : files(Pattern.quote(AtomicFile.PREFIX) + "\\d+")) {
            if (draft.toFile().lastModified() < System.currentTimeMillis() - age.toMillis())
                Files.deleteIfExists(draft);
        }
    }

    private long write(World world, Path file) throws IOException {
        try (AtomicFile draft = draft()) {
            long count = SnapshotWriter.write(world, draft.path(), written -> {});
            draft.publishAs(file);
            return count;
        }
    }

    private List<Path> files(String namePattern) {
        if (!Files.isDirectory(folder)) return List.of();
        try (Stream<Path> all = Files.list(folder)) {
            return all.filter(file -> file.getFileName().toString().matches(namePattern))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
