package dev.meshkeep.lab.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.embedded.ChildJvm;
import dev.meshkeep.server.errors.UserError;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** One life of a process. It is told things on its standard input, and reports on its standard output. */
public final class Child {
    private static final int LAST_LINES = 8;

    private final String name;
    private final Path log;
    private final ChildJvm jvm;
    private final CompletableFuture<Void> heardOut;
    private volatile boolean endExpected;

    Child(String name, ProcessBuilder command, Path log, Consumer<String> onLine) {
        this.name = name;
        this.log = log;
        jvm = ChildJvm.start(command.redirectError(ProcessBuilder.Redirect.appendTo(log.toFile())));
        heardOut = Rig.onDaemon(() -> listen(onLine));
    }

    public String name() {
        return name;
    }

    public long pid() {
        return jvm.process().pid();
    }

    public boolean isAlive() {
        return jvm.process().isAlive();
    }

    public void tell(String line) {
        try {
            OutputStream in = jvm.process().getOutputStream();
            in.write((line + "\n").getBytes(UTF_8));
            in.flush();
        } catch (IOException ended) {
            // The next wait reports that, with the last lines of its log.
        }
    }

    /** Sends SIGKILL. Returns once all that the process wrote has been heard. */
    public void kill() {
        endExpected = true;
        jvm.kill();
        heardOut.exceptionally(failure -> null).join();
    }

    /** Sends SIGTERM, and returns the exit code once all that the process wrote has been heard. */
    public int stop() {
        endExpected = true;
        int code = jvm.stop();
        heardOut.join();
        return code;
    }

    /** Closes its standard input, after which it is to end. */
    public void endInput() {
        endExpected = true;
        try {
            jvm.process().getOutputStream().close();
        } catch (IOException ended) {
            // Its exit code tells.
        }
    }

    /** Sends SIGSTOP. */
    public void pause() {
        jvm.pause();
    }

    /** Sends SIGCONT. */
    public void resume() {
        jvm.resume();
    }

    /** Waits for a process that ends by itself, and throws if it fails. */
    public void awaitSuccess() {
        heardOut.join();
        endExpected = jvm.process().onExit().join().exitValue() == 0;
        requireWell();
    }

    void requireWell() {
        heardOut.getNow(null);
        if (isAlive() || endExpected) return;
        try {
            List<String> lines =
                    new String(Files.readAllBytes(log), UTF_8).lines().toList();
            throw new UserError("%s ended with code %d:%n%s"
                    .formatted(
                            name,
                            jvm.process().exitValue(),
                            String.join("\n", lines.subList(Math.max(0, lines.size() - LAST_LINES), lines.size()))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Unlike a BufferedReader, this drops a last line that a kill cut short. */
    private void listen(Consumer<String> onLine) {
        byte[] chunk = new byte[1 << 16];
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        try (InputStream out = jvm.process().getInputStream()) {
            for (int length; (length = out.read(chunk)) >= 0; ) {
                int from = 0;
                for (int i = 0; i < length; i++) {
                    if (chunk[i] != '\n') continue;
                    line.write(chunk, from, i - from);
                    onLine.accept(line.toString(UTF_8));
                    line.reset();
                    from = i + 1;
                }
                line.write(chunk, from, length - from);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
