package dev.meshkeep.ops.demo.game;

import dev.meshkeep.worker.Cohesion;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.Worker;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Fights between a player and a creature, which must stay on one worker while they last. */
final class Hunts {
    private static final Duration LENGTH = Duration.ofSeconds(4);

    private record Hunt(Creature prey, Cohesion group, long endsNanos) {}

    private final Map<Player, Hunt> running = new HashMap<>();

    void begin(Worker mesh, Player hunter, Creature prey, Container ground) {
        if (running.containsKey(hunter) || mesh.groupOf(prey) != 0) return;
        // If either crosses a border both are handed over, and the planner leaves the ground where it is.
        running.put(hunter, new Hunt(prey, mesh.keepTogether(hunter, prey), System.nanoTime() + LENGTH.toNanos()));
        mesh.hold(ground, LENGTH, hunter.name + " is hunting");
    }

    void tick(Worker mesh) {
        running.entrySet().removeIf(entry -> {
            Player hunter = entry.getKey();
            Hunt hunt = entry.getValue();
            if (!mesh.holds(hunter)) return true;
            if (System.nanoTime() - hunt.endsNanos() < 0) return false;
            hunt.group().close();
            if (mesh.holds(hunt.prey())) {
                hunt.prey().scars++;
                mesh.dirty(hunt.prey());
            }
            hunter.hunts++;
            mesh.saveNow(hunter, "a hunt ended");
            return true;
        });
    }
}
