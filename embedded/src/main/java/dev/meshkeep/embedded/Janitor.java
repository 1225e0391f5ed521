package dev.meshkeep.embedded;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A command that runs when this JVM ends, however it ends. A shutdown hook would miss kill -9, so a shell waits for
 * the end of a pipe that only this JVM holds.
 */
public final class Janitor {
    private final Process shell;

    private Janitor(Process shell) {
        this.shell = shell;
    }

    /** Arranges for a shell script to run with the given arguments as {@code $1}, {@code $2} and so on. */
    public static Janitor atExit(String script, List<String> arguments) {
        List<String> command =
                new ArrayList<>(List.of("sh", "-c", "trap '' INT TERM HUP; read -r _; " + script, "janitor"));
        command.addAll(arguments);
        try {
            return new Janitor(new ProcessBuilder(command)
                    .redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.DISCARD)
                    .start());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Arranges for a folder to be removed. */
    public static Janitor removing(Path folder) {
        return atExit("rm -rf \"$1\"", List.of(folder.toAbsolutePath().toString()));
    }

    /** Starts a process that is killed when this JVM ends, even while it is paused. */
    public static Process start(ProcessBuilder builder) throws IOException {
        Process process = builder.start();
        Janitor janitor = atExit("kill -9 \"$1\"", List.of(Long.toString(process.pid())));
        var unused = process.onExit().thenRun(janitor::dismiss);
        return process;
    }

    /** Runs the script now, and waits for it. */
    public void runNow() {
        try {
            shell.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        shell.onExit().join();
    }

    /** Sees to it that the script never runs. */
    public void dismiss() {
        // Through the handle, because Process.destroyForcibly also closes the pipe.
        shell.toHandle().destroyForcibly();
    }
}
