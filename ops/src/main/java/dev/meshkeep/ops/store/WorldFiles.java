package dev.meshkeep.ops.store;

import dev.meshkeep.history.imports.NebulaTable;
import dev.meshkeep.history.replay.World;
import dev.meshkeep.history.snapshot.AtomicFile;
import dev.meshkeep.history.snapshot.RowStream;
import dev.meshkeep.history.snapshot.SnapshotReader;
import dev.meshkeep.history.snapshot.SnapshotWriter;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.server.errors.UserError;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Writes a world to a file, and opens one. */
public final class WorldFiles {
    private static final String AVRO = "Obj\1";
    private static final String SQLITE = "SQLite format 3\0";

    /** What was written: how many records, how many of them messages, from which store, and as of when. */
    public record Written(String file, long count, long messages, String source, long at) {
        void print(PrintWriter out) {
            StoreCommand.say(
                    out,
                    "Wrote %s to %s: the world of %s, from %s.",
                    describe(count, messages),
                    file,
                    Instant.ofEpochMilli(at),
                    source);
        }
    }

    private WorldFiles() {}

    static String describe(long records, long messages) {
        return (records - messages) + " entities" + (messages == 0 ? "" : " and " + messages + " messages");
    }

    /** Writes JSON Lines if the name says so, and otherwise Avro. The file appears whole or not at all. */
    public static Written write(Supplier<World> source, Path file, boolean overwrite, long expected)
            throws IOException {
        return write(source, file, overwrite, false, expected);
    }

    static Written write(Supplier<World> source, Path file, boolean overwrite, boolean withFields, long expected)
            throws IOException {
        if (Files.exists(file) && !Files.isRegularFile(file)) throw new UserError(file + " is not a plain file");
        if (Files.exists(file) && !overwrite)
            throw new UserError(file + " exists; choose another name, or pass --overwrite");
        boolean isJson = file.toString().matches("(?is).*\\.(jsonl|ndjson|json)");
        if (withFields && !isJson) throw new UserError("--fields is for JSON Lines; choose a name that ends in .jsonl");
        try (AtomicFile draft = new AtomicFile(file.toAbsolutePath().resolveSibling(""));
                Progress progress = new Progress("Writing", expected);
                World world = source.get()) {
            AtomicLong messages = new AtomicLong();
            World counted = world.watched(row -> messages.addAndGet(row.isMessage() ? 1 : 0));
            long count = isJson
                    ? JsonLines.write(counted, draft.path(), withFields, progress)
                    : SnapshotWriter.write(counted, draft.path(), progress);
            draft.publishAs(file);
            return new Written(
                    file.toString(),
                    count,
                    messages.get(),
                    world.origin().source(),
                    world.origin().asOf());
        }
    }

    /** A part of a service's world, as it arrives. */
    public static World download(ServiceClient service, Map<String, Object> part) {
        try {
            return new RowStream(
                    service.patient().open("GET", ServiceClient.withQuery(StoreCommand.TOOLS + "export", part), null));
        } catch (IOException e) {
            throw new UserError("the service's answer broke off", e);
        }
    }

    /** A snapshot, a Nebula SQLite database or JSON Lines, whatever the file is called. */
    static World open(Path file, int maxStateBytes) throws IOException {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new UserError(file + " is not a plain file, which an import needs since it reads it twice");
        }
        try (InputStream in = Files.newInputStream(file)) {
            String head = new String(in.readNBytes(SQLITE.length()), StandardCharsets.ISO_8859_1);
            if (head.startsWith(AVRO)) return SnapshotReader.of(file);
            return head.equals(SQLITE) ? NebulaTable.inSqlite(file) : new JsonLines(file, maxStateBytes);
        }
    }
}
