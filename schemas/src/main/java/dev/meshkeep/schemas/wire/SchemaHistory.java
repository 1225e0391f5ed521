package dev.meshkeep.schemas.wire;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.apache.avro.Schema;

/** Every schema that any release has written. Without a registry, this is how a release reads an earlier one's data. */
final class SchemaHistory {
    static final String FOLDER = "/dev/meshkeep/schemas/history/";

    private SchemaHistory() {}

    static String fileOf(String name, long fingerprint) {
        return "%s-%s.avsc".formatted(name, HexFormat.of().toHexDigits(fingerprint));
    }

    static List<Schema> all() {
        try {
            Path home = Path.of(SchemaHistory.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            if (Files.isDirectory(home)) return allIn(home.resolve(FOLDER.substring(1)));
            try (FileSystem jar = FileSystems.newFileSystem(home)) {
                return allIn(jar.getPath(FOLDER));
            }
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException("cannot list the history of schemas", e);
        }
    }

    private static List<Schema> allIn(Path folder) throws IOException {
        List<Schema> schemas = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.avsc")) {
            for (Path file : files) schemas.add(new Schema.Parser().parse(Files.readString(file)));
        }
        return schemas;
    }

    static Optional<Schema> find(String name, long fingerprint) {
        try (InputStream text = SchemaHistory.class.getResourceAsStream(FOLDER + fileOf(name, fingerprint))) {
            return text == null ? Optional.empty() : Optional.of(new Schema.Parser().parse(text));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
