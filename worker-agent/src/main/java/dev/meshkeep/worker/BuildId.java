package dev.meshkeep.worker;

import dev.meshkeep.schemas.Topics;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Tells the builds of a game apart, by the jars or folders that its classes come from. */
final class BuildId {
    private static final int MAX_FILES = 100_000;
    private static final Map<String, Long> BY_LOCATION = new ConcurrentHashMap<>();

    private BuildId() {}

    static String of(Stream<?> gameObjects) {
        return Topics.hex(gameObjects
                .map(object -> object.getClass().getProtectionDomain().getCodeSource())
                .filter(source -> source != null && source.getLocation() != null)
                .map(source -> source.getLocation().toString())
                .distinct()
                .mapToLong(location -> BY_LOCATION.computeIfAbsent(location, BuildId::digest))
                .sum());
    }

    private static long digest(String location) {
        try {
            Path path = Path.of(URI.create(location));
            if (Files.isDirectory(path)) {
                try (Stream<Path> files = Files.walk(path)) {
                    return files.limit(MAX_FILES)
                            .filter(file -> file.toString().endsWith(".class"))
                            .mapToLong(file ->
                                    file.toFile().lastModified() + file.toFile().length())
                            .sum();
                }
            }
            try (ZipFile jar = new ZipFile(path.toFile())) {
                return jar.stream().mapToLong(ZipEntry::getCrc).sum();
            }
        } catch (IOException | RuntimeException notOnDisk) {
            return 0;
        }
    }
}
