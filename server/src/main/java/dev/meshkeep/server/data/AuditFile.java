package dev.meshkeep.server.data;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.SYNC;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.server.http.AuditEntry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The audit trail, as JSON Lines in the data folder and in the log. A full file is kept once, with ".1" added. */
public final class AuditFile implements Consumer<AuditEntry> {
    /** Writes ASCII only, so that a line means the same whatever the log's encoding. */
    private static final ObjectMapper JSON =
            JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    private static final Logger LOG = LoggerFactory.getLogger(AuditFile.class);
    private static final long MAX_BYTES = 64 << 20;

    private final HeldFolder folder;

    public AuditFile(HeldFolder folder) {
        this.folder = folder;
    }

    /** The last entries of a folder's trail, newest first. */
    public static List<String> newest(DataFolder folder, int limit) {
        Deque<String> last = new ArrayDeque<>();
        if (Files.notExists(folder.auditTrail())) return List.of();
        try (Stream<String> lines = Files.lines(folder.auditTrail())) {
            // A crash, or an append that is under way, may have left half a line.
            lines.filter(line -> line.endsWith("}") && line.lastIndexOf("{\"format\"") == 0)
                    .forEach(line -> {
                        last.addFirst(line);
                        if (last.size() > limit) last.removeLast();
                    });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return List.copyOf(last);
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
        write(folder, line + "\n");
    }

    private static synchronized void write(HeldFolder folder, String line) {
        Path file = folder.paths().auditTrail();
        try {
            if (file.toFile().length() > MAX_BYTES) {
                Files.move(file, Path.of(file + ".1"), StandardCopyOption.REPLACE_EXISTING);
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
