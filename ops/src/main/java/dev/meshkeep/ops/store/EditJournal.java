package dev.meshkeep.ops.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.meshkeep.history.editing.BulkEdit.Outcome;
import dev.meshkeep.history.editing.BulkEdit.Result;
import dev.meshkeep.history.editing.BulkEdit.Target;
import dev.meshkeep.history.snapshot.AtomicFile;
import dev.meshkeep.ops.cli.Json;
import dev.meshkeep.server.errors.UserError;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How far a bulk edit has come, in JSON Lines: the plan, and then the beginning and the end of each batch. A beginning is on disk
 * before its batch is sent.
 */
final class EditJournal implements AutoCloseable {
    static final int FORMAT = 1;

    /** What is to be done, and to which entities. */
    record Plan(
            int format,
            String world,
            String job,
            Map<String, Object> filter,
            Map<String, Object> changes,
            List<Target> targets) {}

    private record Line(
            @Nullable List<String> begun, @Nullable List<Outcome> ended, long atMs) {}

    /** An amount must not pass through a double. */
    private static final ObjectReader READER = Json.MAPPER.reader(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private final FileChannel file;
    private final Plan plan;
    private final Map<String, Target> unsettled = new LinkedHashMap<>();
    private final Map<String, Outcome> problems = new LinkedHashMap<>();
    private final Map<Result, Long> counts = new EnumMap<>(Result.class);
    private List<String> open = List.of();
    private int batches;
    private long lastBegunAtMs;

    private EditJournal(FileChannel file) throws IOException {
        this.file = file;
        // It is ASCII, so a line has as many bytes as characters. The reader must not be closed, or the file would be.
        BufferedReader lines = new BufferedReader(Channels.newReader(file, US_ASCII));
        String first = Objects.requireNonNullElse(lines.readLine(), "{}");
        plan = READER.readValue(first, Plan.class);
        if (plan == null || plan.format != FORMAT || plan.targets == null)
            throw new IOException("it is not of format " + FORMAT);
        plan.targets.forEach(target -> unsettled.put(target.key(), target));
        long end = first.length() + 1L;
        // A line without its end was cut short by a crash, and never counted.
        for (String line;
                (line = lines.readLine()) != null && end + line.length() < file.size();
                end += line.length() + 1) apply(READER.readValue(line, Line.class));
        file.truncate(end).position(end);
    }

    static void create(Path path, Plan plan) throws IOException {
        if (Files.exists(path))
            throw new UserError(path + " exists; choose another name, or go on with it by --resume");
        try (AtomicFile draft = new AtomicFile(path.toAbsolutePath().resolveSibling(""))) {
            Json.MAPPER.writeValue(draft.path().toFile(), plan);
            Files.writeString(draft.path(), "\n", StandardOpenOption.APPEND);
            draft.publishAs(path);
        }
    }

    static EditJournal open(Path path) throws IOException {
        FileChannel file = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE);
        try {
            if (file.tryLock() == null) throw new IOException("another edit is using it");
            return new EditJournal(file);
        } catch (IOException e) {
            file.close();
            throw new UserError(
                    "cannot go on with the journal %s: %s"
                            .formatted(
                                    path,
                                    e instanceof JsonProcessingException
                                            ? "it is damaged, or no journal"
                                            : e.getMessage()),
                    e);
        }
    }

    Plan plan() {
        return plan;
    }

    /** How many have begun, which is the number of the last. */
    int batches() {
        return batches;
    }

    /** Whether the last batch has begun and not ended. */
    boolean hasOpenBatch() {
        return !open.isEmpty();
    }

    long lastBegunAtMs() {
        return lastBegunAtMs;
    }

    /** Those that have not been tried, have failed, or are in doubt. */
    List<Target> unsettled() {
        return List.copyOf(unsettled.values());
    }

    List<Outcome> problems() {
        return List.copyOf(problems.values());
    }

    long count(Result result) {
        return counts.getOrDefault(result, 0L);
    }

    void begin(List<Target> batch) throws IOException {
        append(new Line(batch.stream().map(Target::key).toList(), null, System.currentTimeMillis()));
        file.force(false);
    }

    void end(List<Outcome> outcomes) throws IOException {
        append(new Line(null, outcomes, System.currentTimeMillis()));
    }

    private void append(Line line) throws IOException {
        ByteBuffer bytes = US_ASCII.encode(Json.MAPPER.writeValueAsString(line) + "\n");
        while (bytes.hasRemaining()) file.write(bytes);
        apply(line);
    }

    private void apply(Line line) {
        open = Objects.requireNonNullElse(line.begun, List.of());
        if (line.begun != null) {
            batches++;
            lastBegunAtMs = line.atMs;
        }
        open.forEach(key -> doubt(key, true));
        for (Outcome outcome : Objects.requireNonNullElse(line.ended, List.<Outcome>of())) {
            if (outcome.result() == Result.EDITED || outcome.result() == Result.SKIPPED) {
                unsettled.remove(outcome.key());
                problems.remove(outcome.key());
                counts.merge(outcome.result(), 1L, Long::sum);
            } else {
                doubt(outcome.key(), outcome.result() == Result.UNKNOWN);
                problems.put(outcome.key(), outcome);
            }
        }
    }

    private void doubt(String key, boolean inDoubt) {
        unsettled.computeIfPresent(key, (same, target) -> new Target(key, target.version(), inDoubt));
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
