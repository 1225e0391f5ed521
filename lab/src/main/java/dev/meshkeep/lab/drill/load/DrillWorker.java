package dev.meshkeep.lab.drill.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.lab.drill.ledger.Journal;
import dev.meshkeep.lab.rig.WorkerLoop;
import dev.meshkeep.worker.Worker;
import java.io.BufferedWriter;
import java.io.OutputStreamWriter;
import java.nio.file.Path;
import java.util.List;

/** The process around a {@link DrillGame}. */
final class DrillWorker {
    private DrillWorker() {}

    /** Takes the client.properties, the worker id, the first stamp and the workload. */
    public static void main(String[] arguments) {
        DrillGame game = new DrillGame(
                Worker.builder(Path.of(arguments[0])).id(arguments[1]).drainOnExit(),
                Workload.fromWords(List.of(arguments).subList(3, arguments.length)),
                new Journal(new BufferedWriter(new OutputStreamWriter(System.out, UTF_8), 1 << 16)),
                Long.parseLong(arguments[2]));
        WorkerLoop.run(game.mesh(), order -> game.obey(DrillWorkers.Order.valueOf(order)), game::frame);
    }
}
