package dev.meshkeep.history.snapshot;

import dev.meshkeep.checkpoint.log.Catalogs;
import dev.meshkeep.history.replay.Origin;
import dev.meshkeep.history.replay.Row;
import dev.meshkeep.history.replay.World;
import dev.meshkeep.schemas.event.EventModel;
import dev.meshkeep.schemas.event.SnapshotEntry;
import dev.meshkeep.state.SchemaCatalog;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.specific.SpecificDatumReader;
import org.jspecify.annotations.Nullable;

/** A world in an Avro container. Damage, and a container that is cut short, are an {@link IllegalArgumentException}. */
public final class SnapshotReader implements World {
    static final long FORMAT = 1;
    static final String FORMAT_KEY = "meshkeep.format";

    static final String AS_OF_KEY = "meshkeep.as-of";
    static final String WORLD_KEY = "meshkeep.world";
    static final String COUNT_KEY = "meshkeep.count";
    static final String SCHEMAS_KEY = "meshkeep.schemas";

    private final Path file;
    private final Origin origin;
    private final long count;
    private final byte @Nullable [] schemas;
    private long position;

    private SnapshotReader(Path file) {
        this.file = file;
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file), 1 << 16);
                DataFileStream<SnapshotEntry> entries = entriesOf(in)) {
            String format = entries.getMetaString(FORMAT_KEY);
            if (format == null)
                throw new IllegalArgumentException(file + " is an Avro file, but no snapshot of Meshkeep's");
            if (!format.equals(Long.toString(FORMAT))) {
                throw new IllegalArgumentException(
                        "%s has snapshot format %s, and this version of Meshkeep reads format %d"
                                .formatted(file, format, FORMAT));
            }
            origin = new Origin("snapshot", entries.getMetaLong(AS_OF_KEY), entries.getMetaString(WORLD_KEY));
            count = entries.getMetaLong(COUNT_KEY);
            schemas = entries.getMeta(SCHEMAS_KEY);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static SnapshotReader of(Path file) {
        return new SnapshotReader(file);
    }

    /** Where and when the snapshot was taken. */
    @Override
    public Origin origin() {
        return origin;
    }

    @Override
    public SchemaCatalog schemas() {
        return schemas == null ? new SchemaCatalog() : Catalogs.decode(schemas);
    }

    public long count() {
        return count;
    }

    @Override
    public String position() {
        return "entry " + position;
    }

    @Override
    public void forEach(Consumer<Row> action) {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file), 1 << 16);
                DataFileStream<SnapshotEntry> entries = entriesOf(in)) {
            position = 0;
            for (SnapshotEntry entry = next(entries); entry != null; entry = next(entries)) {
                position++;
                action.accept(new Row(entry.getKey(), entry.getStored()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (position != count) {
            throw new IllegalArgumentException(
                    "%s is not whole: it has %d entries, and was written with %d".formatted(file, position, count));
        }
    }

    private DataFileStream<SnapshotEntry> entriesOf(InputStream in) {
        try {
            return new DataFileStream<>(
                    in, new SpecificDatumReader<>(null, SnapshotEntry.getClassSchema(), EventModel.INSTANCE));
        } catch (IOException | AvroRuntimeException e) {
            throw new IllegalArgumentException("%s is no snapshot: %s".formatted(file, e.getMessage()), e);
        }
    }

    private @Nullable SnapshotEntry next(DataFileStream<SnapshotEntry> entries) {
        try {
            return entries.hasNext() ? entries.next() : null;
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(
                    "%s is damaged or cut short after entry %d: %s".formatted(file, position, e.getMessage()), e);
        }
    }

    @Override
    public void close() {}
}
