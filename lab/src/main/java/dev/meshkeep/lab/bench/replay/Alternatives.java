package dev.meshkeep.lab.bench.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.log.LogReader;
import dev.meshkeep.history.snapshot.AtomicFile;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.wire.Framing;
import dev.meshkeep.schemas.wire.Wire;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.postgresql.PGConnection;

/** What a studio would do without these tools. Each returns the number of entities. */
final class Alternatives {
    private Alternatives() {}

    /** A Kafka consumer that folds the topic into a map. It needs the whole world in memory, and may show half a trade. */
    static long consumerIntoMap(MeshConfig config, String container) {
        Framing<EntityRecord> framing = Wire.of(config).entities();
        Map<String, byte[]> last = new HashMap<>();
        try (LogReader log = new LogReader(config)) {
            log.readAll(
                    config.topics().entities(), logged -> last.put(new String(logged.key(), UTF_8), logged.value()));
        }
        return last.values().stream()
                .filter(value -> framing.decode(value)
                        .getEntity()
                        .getLocation()
                        .getContainer()
                        .equals(container))
                .count();
    }

    /** PostgreSQL's fastest way out, into a file that is then made durable. */
    static long copyFromPostgres(String database, String schema, Path file) throws IOException, SQLException {
        try (Connection connection = DriverManager.getConnection(database);
                AtomicFile draft = new AtomicFile(file.resolveSibling(""))) {
            long rows;
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(draft.path()), 1 << 16)) {
                rows = connection
                        .unwrap(PGConnection.class)
                        .getCopyAPI()
                        .copyOut("copy \"%s\".entity to stdout (format binary)".formatted(schema), out);
            }
            draft.publishAs(file);
            return rows;
        }
    }
}
