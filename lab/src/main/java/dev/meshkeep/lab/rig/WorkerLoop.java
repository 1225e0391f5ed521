package dev.meshkeep.lab.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.worker.Worker;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** The main loop of a worker process in a rig. */
public final class WorkerLoop {
    private WorkerLoop() {}

    /**
     * Runs frames until the worker stops, then closes it.
     *
     * @param onOrder gets each line of standard input, between two frames
     */
    public static void run(Worker mesh, Consumer<String> onOrder, Runnable frame) {
        Queue<String> orders = new ConcurrentLinkedQueue<>();
        Thread listening = new Thread(() -> new BufferedReader(new InputStreamReader(System.in, UTF_8))
                .lines()
                .forEach(orders::add));
        listening.setDaemon(true);
        listening.start();

        try (mesh) {
            for (Frames frames = new Frames(); mesh.isRunning(); frames.awaitNext()) {
                for (String order; (order = orders.poll()) != null; ) onOrder.accept(order);
                frame.run();
            }
        }
    }
}
