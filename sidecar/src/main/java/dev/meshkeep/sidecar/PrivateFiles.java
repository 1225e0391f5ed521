package dev.meshkeep.sidecar;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Files that only this user may read. Windows has no such modes, and gives them the rights of their folder. */
final class PrivateFiles {
    private static final boolean POSIX =
            FileSystems.getDefault().supportedFileAttributeViews().contains("posix");

    private PrivateFiles() {}

    static void createFolderOf(Path file) throws IOException {
        Path folder = requireNonNull(file.toAbsolutePath().getParent());
        if (Files.isDirectory(folder)) return;
        if (POSIX)
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        else Files.createDirectories(folder);
    }

    static void restrict(Path file) throws IOException {
        if (POSIX) Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    }

    /** The token in a file, which is made if it is not there. */
    static String tokenIn(Path file) throws IOException {
        if (Files.notExists(file)) {
            createFolderOf(file);
            byte[] random = new byte[24];
            new SecureRandom().nextBytes(random);
            // A temporary file is private from its start.
            Path draft = Files.createTempFile(file.toAbsolutePath().getParent(), "token", null);
            Files.move(Files.writeString(draft, HexFormat.of().formatHex(random) + "\n"), file);
        }
        return Files.readString(file).strip();
    }
}
