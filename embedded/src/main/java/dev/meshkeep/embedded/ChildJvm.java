package dev.meshkeep.embedded;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Another JVM on this one's class path. It never outlives this one. */
public final class ChildJvm implements AutoCloseable {
    private static final long STOP_TIMEOUT_SECONDS = 30;

    /**
     * What {@code bin/meshkeep start} runs with. At the default thresholds the optimising compiler spends half a core for
     * minutes on broker code that runs once per request, and the heap would grow to a quarter of any machine.
     */
    private static final List<String> AS_THE_SERVICE = List.of(
            "-XX:+UseParallelGC",
            "-XX:Tier4InvocationThreshold=100000",
            "-XX:Tier4MinInvocationThreshold=12000",
            "-XX:Tier4CompileThreshold=300000",
            "-XX:Tier4BackEdgeThreshold=400000",
            "-XX:ErgoHeapSizeLimit=2560m");

    /** A JVM that is too short-lived for the optimising compiler, as a test's is, has no child that lives longer. */
    private static final String QUICK_COMPILER_ONLY = "-XX:TieredStopAtLevel=1";

    private final Process process;

    private ChildJvm(Process process) {
        this.process = process;
    }

    /** The command that runs a main class. Set its environment and output, then pass it to {@link #start}. */
    public static ProcessBuilder command(List<String> jvmOptions, Class<?> main, String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        if (jvmOptions.stream().noneMatch(option -> option.matches("-XX:\\+Use\\w+GC"))) {
            command.addAll(AS_THE_SERVICE);
            if (offersHugePages()) command.add("-XX:+UseTransparentHugePages");
        }
        command.addAll(List.of("-XX:+ExitOnOutOfMemoryError", "--enable-native-access=ALL-UNNAMED"));
        if (ManagementFactory.getRuntimeMXBean().getInputArguments().contains(QUICK_COMPILER_ONLY))
            command.addAll(List.of(QUICK_COMPILER_ONLY, "-XX:ReservedCodeCacheSize=240m"));
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command);
    }

    public static ChildJvm start(ProcessBuilder command) {
        try {
            return new ChildJvm(Janitor.start(command));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Process process() {
        return process;
    }

    /** Sends SIGKILL, and waits until the process is gone. What it wrote can still be read. */
    public void kill() {
        process.toHandle().destroyForcibly();
        process.onExit().join();
    }

    /** Sends SIGSTOP. */
    public void pause() {
        signal("STOP");
    }

    /** Sends SIGCONT. */
    public void resume() {
        signal("CONT");
    }

    /** Sends SIGTERM and waits for the end, killing a process that takes too long. Returns the exit code. */
    public int stop() {
        process.toHandle().destroy();
        process.onExit()
                .completeOnTimeout(process, STOP_TIMEOUT_SECONDS, TimeUnit.SECONDS)
                .join();
        kill();
        return process.exitValue();
    }

    /** The same as {@link #kill}. */
    @Override
    public void close() {
        kill();
    }

    /** A save touches memory all over the heap, and huge pages spare it most address translations. */
    private static boolean offersHugePages() {
        try {
            return Files.readString(Path.of("/sys/kernel/mm/transparent_hugepage/enabled"))
                    .contains("[madvise]");
        } catch (IOException notLinux) {
            return false;
        }
    }

    private void signal(String name) {
        Programs.run(List.of("sh", "-c", "kill -%s %s".formatted(name, process.pid())));
    }
}
