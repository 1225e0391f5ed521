package dev.meshkeep.checkpoint.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.meshkeep.checkpoint.LiveMesh;
import dev.meshkeep.checkpoint.Tuned;
import dev.meshkeep.embedded.ChildJvm;
import dev.meshkeep.schemas.MeshConfig;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** The store in a small JVM of its own, which a test can kill or pause. It prints its figures all the time. */
final class ServiceProcess implements AutoCloseable {
    static final int HEAP_MIB = 160;
    static final long CEILING_BYTES = 48L << 20;

    final ChildJvm jvm;
    private volatile long peakStoreBytes;
    private volatile long restored;
    private volatile long versions;
    private volatile int partitions;

    ServiceProcess(LiveMesh mesh, String instance) {
        List<String> arguments =
                new ArrayList<>(List.of(mesh.settings(instance).stateFolder().toString()));
        mesh.config().settings().forEach((key, value) -> arguments.addAll(List.of(key, value)));
        jvm = ChildJvm.start(ChildJvm.command(
                        List.of("-Xmx" + HEAP_MIB + "m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
                        ServiceProcess.class,
                        arguments.toArray(String[]::new))
                .redirectError(ProcessBuilder.Redirect.INHERIT));
        mesh.own(this);
        Thread listener = new Thread(() -> jvm.process()
                .inputReader()
                .lines()
                .filter(line -> line.startsWith("= "))
                .forEach(this::hear));
        listener.setDaemon(true);
        listener.start();
    }

    public static void main(String[] arguments) {
        Map<String, String> settings = new HashMap<>();
        for (int i = 1; i < arguments.length; i += 2) settings.put(arguments[i], arguments[i + 1]);
        StoreService service =
                StoreService.start(MeshConfig.of(settings), Tuned.withMemory(Path.of(arguments[0]), CEILING_BYTES));
        while (!service.failure().isDone()) {
            StoreStats now = service.stats();
            System.out.println(
                    "= " + now.memoryBytes() + " " + now.restored() + " " + now.versions() + " " + now.partitions());
            LockSupport.parkNanos(20_000_000);
        }
        throw service.failure().join();
    }

    private synchronized void hear(String line) {
        long[] figures = Arrays.stream(line.split(" "))
                .skip(1)
                .mapToLong(Long::parseLong)
                .toArray();
        peakStoreBytes = Math.max(peakStoreBytes, figures[0]);
        restored = figures[1];
        versions = figures[2];
        partitions = (int) figures[3];
    }

    ServiceProcess awaitPartitions(int count) {
        await().atMost(LiveMesh.PATIENCE)
                .until(() -> partitions == count || !jvm.process().isAlive());
        assertThat(partitions).isEqualTo(count);
        return this;
    }

    long peakStoreBytes() {
        return peakStoreBytes;
    }

    long restored() {
        return restored;
    }

    long versions() {
        return versions;
    }

    @Override
    public void close() {
        jvm.close();
    }
}
