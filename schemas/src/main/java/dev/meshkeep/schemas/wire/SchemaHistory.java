package dev.meshkeep.schemas.wire;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.Optional;
import org.apache.avro.Schema;

/** Every schema that any release has written. Without a registry, this is how a release reads an earlier one's data. */
final class SchemaHistory {
    static final String FOLDER = "/dev/meshkeep/schemas/history/";

    private SchemaHistory() {}

    static String fileOf(String name, long fingerprint) {
        return "%s-%s.avsc".formatted(name, HexFormat.of().toHexDigits(fingerprint));
    }

    static Optional<Schema> find(String name, long fingerprint) {
        try (InputStream text = SchemaHistory.class.getResourceAsStream(FOLDER + fileOf(name, fingerprint))) {
            return text == null ? Optional.empty() : Optional.of(new Schema.Parser().parse(text));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
