package dev.meshkeep.lab.bench.load;

import dev.meshkeep.lab.drill.load.Workload;
import dev.meshkeep.lab.rig.Rig;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;

/**
 * A world and the saves that it gets.
 *
 * @param hot how many of the entities get the saves, each as likely as the next
 * @param poseOnly the share of the saves that leave the state as it is
 * @param marksPoses whether the game says which those are, as it does to Postgres, or leaves the worker to find out
 */
public record Traffic(String name, int entities, int stateBytes, int hot, double poseOnly, boolean marksPoses) {
    public static final int PER_CONTAINER = 100;

    public static Traffic uniform(int entities) {
        return new Traffic("uniform", entities, 350, entities, 0, false);
    }

    public static Traffic game(int entities, boolean marksPoses) {
        return new Traffic("game", entities, 2_048, entities / 10, 0.8, marksPoses);
    }

    public int containers() {
        return Math.max(2, entities / PER_CONTAINER);
    }

    /** The container of an entity. The hot ones come first, and so are spread over all of them. Those past the last are far away, in containers that nobody leases. */
    public String containerOf(int number) {
        return number < entities ? Workload.containerId(number % containers()) : "far" + number / PER_CONTAINER;
    }

    /** Writes the world file, and gives the settings of a service that uses it. */
    public Map<String, String> settings(Rig rig) {
        return Map.of("world", new Workload(containers(), containers(), 0, 0, 0).writeWorld(rig));
    }

    /** A state for each entity, for the sides that have no worker. */
    public byte[][] states() {
        SplittableRandom random = new SplittableRandom(1);
        byte[][] states = new byte[entities][];
        Arrays.setAll(states, number -> Mob.random(stateBytes, random).state());
        return states;
    }

    /** A key that looks like a generated one. */
    public static String keyOf(int number) {
        SplittableRandom random = new SplittableRandom(number);
        return Mob.TYPE.name() + ":" + new UUID(random.nextLong(), random.nextLong());
    }
}
