package dev.meshkeep.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Runs other programs to their end. */
public final class Programs {
    private Programs() {}

    /** Throws, with the program's output, if it fails. */
    public static void run(List<String> command) {
        try {
            // From the root folder, because the program may run as a user who cannot enter ours.
            Process process = new ProcessBuilder(command)
                    .directory(new File("/"))
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IOException("%s failed: %s".formatted(String.join(" ", command), output.strip()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
