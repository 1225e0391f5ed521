package dev.meshkeep.orchestrator.planner;

import dev.meshkeep.orchestrator.planner.WorkerState.Mode;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A snapshot with numbers in place of names: workers in order of id, containers along the {@link Curve}. */
final class Mesh {
    static final int NONE = -1;

    final WorkerState[] workers;
    final ContainerState[] containers;
    /** The live worker that owns each container, or NONE. */
    final int[] owner;
    /** Where each container is once the moves in flight have ended, or NONE. */
    final int[] place;
    /** The worker that each container's pin names, or NONE if there is no pin or it cannot be kept. */
    final int[] pin;
    /** Utilization on a worker of capacity 1, with the hint's factor. */
    final double[] load;

    final Hint[] hint;
    /** The seconds left of each container's own hold. A hold on an orphan counts for nothing. */
    final double[] holdSeconds;

    private final Map<String, Integer> workerIndex = new HashMap<>();
    private final Map<String, Integer> containerIndex;

    Mesh(Snapshot snapshot) {
        workers = snapshot.workers().toArray(WorkerState[]::new);
        Arrays.sort(workers, Comparator.comparing(WorkerState::id));
        for (int w = 0; w < workers.length; w++) index(workerIndex, "worker", workers[w].id(), w);
        containers = Curve.order(snapshot.containers());
        int count = containers.length;
        containerIndex = new HashMap<>(count * 4 / 3 + 1);
        owner = new int[count];
        place = new int[count];
        pin = new int[count];
        hint = new Hint[count];
        for (int c = 0; c < count; c++) {
            ContainerState container = containers[c];
            index(containerIndex, "container", container.id(), c);
            hint[c] = container.hint();
            owner[c] = worker(container.owner());
            int target = worker(container.movingTo());
            place[c] = target == NONE ? owner[c] : target;
            int pinned = worker(container.pinnedTo());
            pin[c] = pinned != NONE && workers[pinned].mode() == Mode.DRAINING ? NONE : pinned;
        }
        load = loads(containers);
        holdSeconds = new double[count];
        for (Hold hold : snapshot.holds()) {
            int c = container(hold.container());
            if (c != NONE && owner[c] != NONE) holdSeconds[c] = Math.max(holdSeconds[c], hold.seconds());
        }
    }

    private static void index(Map<String, Integer> index, String what, String id, int position) {
        if (index.put(id, position) != null) {
            throw new IllegalArgumentException("the snapshot lists " + what + " " + id + " twice");
        }
    }

    private static double[] loads(ContainerState[] containers) {
        double sum = 0;
        int measured = 0;
        for (ContainerState container : containers) {
            Double utilization = container.utilization();
            if (utilization != null) {
                sum += utilization;
                measured++;
            }
        }
        double typical = measured == 0 ? 0 : sum / measured;
        double[] loads = new double[containers.length];
        for (int c = 0; c < loads.length; c++) {
            Double utilization = containers[c].utilization();
            loads[c] = (utilization == null ? typical : utilization)
                    * containers[c].hint().cost();
        }
        return loads;
    }

    int worker(@Nullable String id) {
        return id == null ? NONE : workerIndex.getOrDefault(id, NONE);
    }

    int container(@Nullable String id) {
        return id == null ? NONE : containerIndex.getOrDefault(id, NONE);
    }

    boolean inFlight(int container) {
        return owner[container] != NONE && place[container] != owner[container];
    }

    /** Held or already moving: no plan may give it another place. */
    boolean stays(int container) {
        return holdSeconds[container] > 0 || inFlight(container);
    }

    boolean is(int worker, Mode mode) {
        return workers[worker].mode() == mode;
    }
}
