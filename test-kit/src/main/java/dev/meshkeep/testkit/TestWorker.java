package dev.meshkeep.testkit;

import dev.meshkeep.testkit.internal.Host;
import dev.meshkeep.worker.Worker;
import java.time.Duration;

/** A worker of a test mesh, with its process and its game's tick. */
final class TestWorker {
    final Host host;
    final Worker worker;
    Runnable tick = () -> {};

    TestWorker(Host host, Worker worker) {
        this.host = host;
        this.worker = worker;
    }

    /** One turn of a game's loop, which closes the worker when it has drained. Says whether there will be another. */
    boolean frame(Duration pollBudget) {
        if (host.isCrashed()) return false;
        if (!host.isRunning()) return true;
        if (!worker.isRunning()) {
            worker.close();
            return false;
        }
        worker.poll(pollBudget);
        tick.run();
        return true;
    }

    boolean isPresent() {
        return host.isConnected() && worker.isRunning();
    }
}
