package dev.meshkeep.ops.drill.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.ops.drill.ledger.Journal;
import dev.meshkeep.ops.rig.Frames;
import dev.meshkeep.worker.Worker;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The process around a {@link DrillGame}. It takes orders on standard input, and drains on SIGTERM. */
final class DrillWorker {
    private DrillWorker() {}

    /** Takes the client.properties, the worker id, the first stamp and the workload. */
    public static void main(String[] arguments) {
        Journal journal = new Journal(new BufferedWriter(new OutputStreamWriter(System.out, UTF_8), 1 << 16));
        DrillGame game = new DrillGame(
                Worker.builder(Path.of(arguments[0])).id(arguments[1]),
                Workload.fromWords(List.of(arguments).subList(3, arguments.length)),
                journal,
                Long.parseLong(arguments[2]));

        Queue<Crew.Order> orders = new ConcurrentLinkedQueue<>();
        Thread listening = new Thread(() -> new BufferedReader(new InputStreamReader(System.in, UTF_8))
                .lines()
                .map(Crew.Order::valueOf)
                .forEach(orders::add));
        listening.setDaemon(true);
        listening.start();

        CompletableFuture<Boolean> left = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            game.mesh().requestDrain();
            left.join();
        }));
        try (Worker mesh = game.mesh()) {
            for (Frames frames = new Frames(); mesh.isRunning(); frames.awaitNext()) {
                Crew.Order order = orders.poll();
                if (order != null) game.obey(order);
                game.frame();
            }
        } finally {
            journal.flush();
            left.complete(true);
        }
    }
}
