package dev.meshkeep.ops.rig;

import dev.meshkeep.embedded.ChildJvm;
import dev.meshkeep.embedded.Janitor;
import dev.meshkeep.ops.cli.UserError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Owns some processes and their folder. However this JVM ends, neither outlives it. */
public final class Rig implements AutoCloseable {
    /** How long anything may take that is bound to happen. It is generous, for slow machines. */
    public static final Duration PATIENCE = Duration.ofMinutes(2);

    /** For processes that share a few cores with the service, and end before the optimising compiler would pay. */
    public static final List<String> SMALL_JVM = List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xmx1g");

    private static final long LOOK_EVERY_NANOS = 10_000_000;

    private final Path folder;
    private final Janitor janitor;
    private final List<Child> children = new CopyOnWriteArrayList<>();
    private final Thread onExit = new Thread(this::close, "meshkeep-rig");
    private volatile boolean closed;
    private boolean kept;

    public Rig() {
        try {
            folder = Files.createTempDirectory("meshkeep-rig");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // After a kill -9 of this JVM, a child may still be writing while the first attempt runs.
        janitor = Janitor.atExit("rm -rf \"$1\" || { sleep 1; rm -rf \"$1\"; }", List.of(folder.toString()));
        Runtime.getRuntime().addShutdownHook(onExit);
    }

    /** Only its owner can read it. */
    public Path folder() {
        return folder;
    }

    /** Starts {@code meshkeep start} on free ports, with an embedded broker unless the settings name a cluster. */
    public ServiceProcess service(String name, Map<String, String> settings) {
        return new ServiceProcess(this, name, settings);
    }

    /**
     * Starts a main class of this class path. Its standard error is appended to {@code NAME.log} in the folder.
     *
     * @param onLine gets each whole line of its output, on a thread of its own
     */
    public synchronized Child launch(
            String name, List<String> jvmOptions, Class<?> main, List<String> arguments, Consumer<String> onLine) {
        if (closed) throw new UserError("interrupted");
        ProcessBuilder command = ChildJvm.command(jvmOptions, main, arguments.toArray(String[]::new));
        // The user's settings describe a mesh that matters, and must not reach one that is there to be broken.
        command.environment().keySet().removeIf(key -> key.startsWith("MESHKEEP_") && !key.equals("MESHKEEP_LOG"));
        Child child = new Child(name, command, folder.resolve(name + ".log"), onLine);
        children.add(child);
        return child;
    }

    /** Writes a file into the folder. */
    public Path write(String name, String text) {
        try {
            return Files.writeString(folder.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for a condition, and throws if it does not come or a process ends unasked. */
    public void await(String what, BooleanSupplier condition) {
        if (!reaches(PATIENCE, condition)) {
            throw new UserError(
                    "waited %d s in vain for %s; the logs are in %s".formatted(PATIENCE.toSeconds(), what, keep()));
        }
    }

    /** Lets time pass, and throws if a process ends unasked meanwhile. */
    public void pass(Duration time) {
        reaches(time, () -> false);
    }

    /** Whether a condition comes true in time. Throws if a process ends unasked. */
    public boolean reaches(Duration limit, BooleanSupplier condition) {
        long startNanos = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (closed) throw new UserError("interrupted");
            children.forEach(Child::requireWell);
            if (System.nanoTime() - startNanos >= limit.toNanos()) return false;
            LockSupport.parkNanos(LOOK_EVERY_NANOS);
        }
        return true;
    }

    /** Leaves the folder behind, as evidence. */
    public synchronized Path keep() {
        kept = true;
        janitor.dismiss();
        return folder;
    }

    @Override
    public synchronized void close() {
        if (closed) return;
        closed = true;
        children.forEach(Child::kill);
        if (!kept) janitor.runNow();
        try {
            Runtime.getRuntime().removeShutdownHook(onExit);
        } catch (IllegalStateException alreadyExiting) {
            // The hook is this call, or finds nothing left to do.
        }
    }
}
