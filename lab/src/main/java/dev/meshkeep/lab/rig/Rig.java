package dev.meshkeep.lab.rig;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.embedded.ChildJvm;
import dev.meshkeep.embedded.Janitor;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.space.Area;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.transport.Retry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Owns some processes and their folder. However this JVM ends, neither outlives it. */
public final class Rig implements AutoCloseable {
    /** How long anything may take that is bound to happen. It is generous, for slow machines. */
    public static final Duration PATIENCE = Duration.ofMinutes(2);

    /** For processes that share a few cores with the service, and end before the optimising compiler would pay. */
    public static final List<String> SMALL_JVM = List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xmx1g");

    private static final Retry LOOK = Retry.every(Duration.ofMillis(10));

    private final Path folder;
    private final Janitor janitor;
    private final List<Child> children = new CopyOnWriteArrayList<>();
    private final Thread onExit = new Thread(
            () -> {
                exiting = true;
                close();
            },
            "meshkeep-rig");
    private final List<CompletableFuture<Void>> threads = new CopyOnWriteArrayList<>();
    private final Map<String, Map<String, String>> environments = new HashMap<>();
    private final Map<String, List<String>> launchers = new HashMap<>();
    private volatile boolean exiting;
    private boolean closed;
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
        return service(name, settings, List.of());
    }

    public ServiceProcess service(String name, Map<String, String> settings, List<String> jvmOptions) {
        return new ServiceProcess(this, name, settings, jvmOptions);
    }

    /**
     * Starts a main class of this class path. Its standard error is appended to {@code NAME.log} in the folder.
     *
     * @param onLine gets each whole line of its output, on a thread of its own
     */
    public Child launch(
            String name, List<String> jvmOptions, Class<?> main, List<String> arguments, Consumer<String> onLine) {
        return launch(name, ChildJvm.command(jvmOptions, main, arguments.toArray(String[]::new)), onLine);
    }

    /** The same for any program. */
    public synchronized Child launch(String name, ProcessBuilder command, Consumer<String> onLine) {
        if (closed) throw new IllegalStateException("the rig is closed");
        // The user's settings describe a mesh that matters, and must not reach one that is there to be broken.
        command.environment().keySet().removeIf(key -> key.startsWith("MESHKEEP_") && !key.equals("MESHKEEP_LOG"));
        command.environment().putAll(environments.getOrDefault(name, Map.of()));
        command.command().addAll(0, launchers.getOrDefault(name, List.of()));
        Child child = new Child(name, command, folder.resolve(name + ".log"), onLine);
        children.add(child);
        return child;
    }

    /** Adds to the environment of the processes that are launched under a name from now on. */
    public synchronized void setEnvironment(String name, Map<String, String> variables) {
        environments.put(name, Map.copyOf(variables));
    }

    /** Puts a command before that of the processes of a name from now on. It must exec them, so that signals reach them. */
    public synchronized void setLauncher(String name, List<String> command) {
        launchers.put(name, List.copyOf(command));
    }

    /** Writes a file into the folder. */
    public Path write(String name, String text) {
        try {
            return Files.writeString(folder.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes a world file, and returns its path for the service's setting {@code world}. */
    public String writeWorld(List<Area> containers) {
        StringBuilder world = new StringBuilder("containers:\n");
        for (Area area : containers) {
            world.append("  - {id: %s, center: %s, size: %s}\n"
                    .formatted(area.id(), list(area.centre()), list(area.size())));
        }
        return write("world.yaml", world.toString()).toString();
    }

    /** Runs a task on a thread of its own. If it fails, so does any wait. */
    public CompletableFuture<Void> inThread(Runnable task) {
        CompletableFuture<Void> done = onDaemon(task);
        threads.add(done);
        return done;
    }

    /** Waits for a condition, and throws if it does not come or a process ends unasked. */
    public void await(String what, BooleanSupplier condition) {
        if (!reaches(PATIENCE, condition)) {
            throw new UserError(
                    "waited %d s in vain for %s; the logs are in %s".formatted(PATIENCE.toSeconds(), what, keep()));
        }
    }

    /** Reads from a store, again for as long as it cannot tell. */
    public <T> T read(Supplier<T> read) {
        List<T> answer = new ArrayList<>();
        await("the store to answer", () -> {
            try {
                return answer.add(read.get());
            } catch (UnavailableException notYet) {
                return false;
            }
        });
        return answer.get(0);
    }

    /** Lets time pass, and throws if a process ends unasked meanwhile. */
    public void pass(Duration time) {
        reaches(time, () -> false);
    }

    /** Lets time pass, whatever ends meanwhile. */
    public void idle(Duration time) {
        LockSupport.parkNanos(time.toNanos());
        haltIfExiting();
    }

    /** Whether a condition comes true in time. Throws if a process ends unasked. */
    public boolean reaches(Duration limit, BooleanSupplier condition) {
        return LOOK.within(limit).until(() -> {
            if (condition.getAsBoolean()) return true;
            haltIfExiting();
            children.forEach(Child::requireWell);
            threads.forEach(thread -> thread.getNow(null));
            return false;
        });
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

    static CompletableFuture<Void> onDaemon(Runnable task) {
        return CompletableFuture.runAsync(task, body -> {
            Thread thread = new Thread(body, "meshkeep-rig");
            thread.setDaemon(true);
            thread.start();
        });
    }

    /** After Ctrl-C the processes end as they should, which is nothing to report. */
    private void haltIfExiting() {
        while (exiting) LockSupport.park();
    }

    private static List<Float> list(Vec3 vector) {
        return List.of(vector.x(), vector.y(), vector.z());
    }
}
