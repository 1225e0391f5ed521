package dev.meshkeep.server.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.history.replay.Erasures;
import dev.meshkeep.server.http.AuditEntry;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The audit trail, as JSON Lines in the data folder and in the log. Full files get a number, from 1 on. */
public final class AuditFile implements Consumer<AuditEntry> {
    /** Writes ASCII only, so that a line means the same whatever the log's encoding. */
    private static final ObjectMapper JSON =
            JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    private static final Logger LOG = LoggerFactory.getLogger(AuditFile.class);
    private static final Pattern ENTRY_START = Pattern.compile("(?=\\{\"format\")");
    private static final long MAX_BYTES = 64 << 20;

    private final HeldFolder folder;
    private final long maxBytes;

    public AuditFile(HeldFolder folder) {
        this(folder, MAX_BYTES);
    }

    AuditFile(HeldFolder folder, long maxBytes) {
        this.folder = folder;
        this.maxBytes = maxBytes;
    }

    /** The last entries of a folder's trail, newest first. */
    public static List<String> newest(DataFolder folder, int limit) {
        List<String> newest = new ArrayList<>();
        try {
            List<Path> files = new ArrayList<>(fullFiles(folder).descendingMap().values());
            if (Files.exists(folder.auditTrail())) files.add(0, folder.auditTrail());
            for (Path file : files) {
                if (newest.size() < limit) newest.addAll(lastOf(file, limit - newest.size()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return newest;
    }

    private static Deque<String> lastOf(Path file, int limit) throws IOException {
        Deque<String> last = new ArrayDeque<>();
        try (BufferedReader in = open(file)) {
            in.lines().filter(AuditFile::isWhole).forEach(line -> {
                last.addFirst(line);
                if (last.size() > limit) last.removeLast();
            });
        }
        return last;
    }

    /** Takes erased keys out of the entries about them. Only the file that is being written holds up an append. */
    public void erase(Erasures erasures) throws IOException {
        synchronized (AuditFile.class) {
            if (Files.exists(folder.paths().auditTrail()))
                erase(erasures, folder.paths().auditTrail());
        }
        for (Path file : fullFiles(folder.paths()).values()) erase(erasures, file);
    }

    private static void erase(Erasures erasures, Path file) throws IOException {
        try (BufferedReader in = open(file)) {
            if (in.lines().allMatch(line -> without(erasures, line).equals(line))) return;
        }
        Path draft = Files.createTempFile(file.getParent(), ".draft", "");
        try (BufferedReader in = open(file);
                FileChannel out = FileChannel.open(draft, WRITE)) {
            Writer text = Channels.newWriter(out, UTF_8);
            for (String line; (line = in.readLine()) != null; ) text.write(without(erasures, line) + "\n");
            text.flush();
            out.force(true);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** A line that a crash cut short has the next entry right behind it. */
    private static String without(Erasures erasures, String line) {
        return ENTRY_START
                .splitAsStream(line)
                .map(entry -> withoutInEntry(erasures, entry))
                .collect(Collectors.joining());
    }

    private static String withoutInEntry(Erasures erasures, String text) {
        try {
            if (!(JSON.readTree(text) instanceof ObjectNode entry)) return text;
            String detail = entry.path("detail").asText();
            String left = ErasedKeys.removeFrom(
                    detail, Instant.parse(entry.path("at").asText()).toEpochMilli(), erasures);
            return left.equals(detail) ? text : entry.put("detail", left).toString();
        } catch (JsonProcessingException | DateTimeParseException damaged) {
            return text;
        }
    }

    /** A crash, or an append that is under way, may have left half a line. */
    private static boolean isWhole(String line) {
        return line.endsWith("}") && line.lastIndexOf("{\"format\"") == 0;
    }

    /** Unlike the readers of {@link Files}, it gets past half a character. */
    private static BufferedReader open(Path file) throws IOException {
        return new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8));
    }

    private static NavigableMap<Long, Path> fullFiles(DataFolder folder) throws IOException {
        Pattern numbered = Pattern.compile(Pattern.quote(folder.auditTrail().getFileName() + ".") + "(\\d{1,18})");
        NavigableMap<Long, Path> full = new TreeMap<>();
        try (Stream<Path> files = Files.list(folder.root())) {
            files.forEach(file -> {
                Matcher name = numbered.matcher(file.getFileName().toString());
                if (name.matches()) full.put(Long.valueOf(name.group(1)), file);
            });
        }
        return full;
    }

    /** For an action that is over, so a failure can only be logged. */
    @Override
    public void accept(AuditEntry entry) {
        try {
            append(entry);
        } catch (UnavailableException e) {
            LOG.error("{}", e.getMessage());
        }
    }

    /** Returns once the entry is on the disk, or throws {@link UnavailableException}. */
    public void append(AuditEntry entry) {
        ObjectNode line = JSON.createObjectNode().put("format", 1);
        line.setAll(JSON.<ObjectNode>valueToTree(entry));
        line.put("at", Instant.ofEpochMilli(entry.at()).toString());
        LOG.info("{}", line);
        write(folder, maxBytes, line + "\n");
    }

    private static synchronized void write(HeldFolder folder, long maxBytes, String line) {
        Path file = folder.paths().auditTrail();
        try {
            if (file.toFile().length() > maxBytes) {
                NavigableMap<Long, Path> full = fullFiles(folder.paths());
                Files.move(file, Path.of(file + "." + (full.isEmpty() ? 1 : full.lastKey() + 1)));
            }
            if (Files.notExists(file)) {
                folder.write(file, "");
            }
            Files.writeString(file, line, APPEND, SYNC);
        } catch (IOException e) {
            throw new UnavailableException(
                    "cannot append to the audit trail %s: %s".formatted(file, e.getMessage()), e);
        }
    }
}
