package dev.meshkeep.ops.data;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.SYNC;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.ops.cli.Json;
import dev.meshkeep.orchestrator.http.AuditEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The audit trail, as JSON Lines in the data folder and in the log. A full file is kept once, with ".1" added. */
public final class AuditFile implements Consumer<AuditEntry> {
    private static final Logger LOG = LoggerFactory.getLogger(AuditFile.class);
    private static final long MAX_BYTES = 64 << 20;

    private final HeldFolder folder;

    public AuditFile(HeldFolder folder) {
        this.folder = folder;
    }

    @Override
    public synchronized void accept(AuditEntry entry) {
        ObjectNode line = Json.MAPPER.createObjectNode().put("format", 1);
        line.setAll(Json.MAPPER.<ObjectNode>valueToTree(entry));
        line.put("at", Instant.ofEpochMilli(entry.at()).toString());
        LOG.info("{}", line);
        Path file = folder.paths().auditTrail();
        try {
            if (file.toFile().length() > MAX_BYTES) {
                Files.move(file, Path.of(file + ".1"), StandardCopyOption.REPLACE_EXISTING);
            }
            if (Files.notExists(file)) {
                folder.write(file, "");
            }
            Files.writeString(file, line + "\n", APPEND, SYNC);
        } catch (IOException e) {
            LOG.error("cannot append to {}: {}", file, e.getMessage());
        }
    }
}
