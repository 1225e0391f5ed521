package dev.meshkeep.lab.bench.planner;

import dev.meshkeep.lab.bench.load.Meter;
import dev.meshkeep.orchestrator.planner.Planner;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The planner beside {@link Waged}, on the generated worlds without their holds.
 *
 * @param helix by its preferences for evenness and for less movement
 * @param movesVsHelix against the preferences with the fewest moves among those whose peak is within the planner's tolerance of its own
 */
record HelixComparison(Quality.Score meshkeep, Map<String, Quality.Score> helix, String compared, double movesVsHelix) {
    private static final int[][] PREFERENCES = {{1, 1}, {1, 10}, {3, 1}, {10, 1}, {100, 1}};

    /** The archive leaves Helix out. */
    static boolean isAvailable() {
        return HelixComparison.class.getResource("/org/apache/helix/HelixManager.class") != null;
    }

    static HelixComparison of(Planner planner, List<List<Scene>> worlds) {
        List<List<Scene>> free = worlds.stream()
                .map(scenes -> scenes.stream().map(Scene::withoutHolds).toList())
                .toList();
        Quality.Score meshkeep = total(free, () -> new RunningPlanner(planner)::plan);
        Map<String, Quality.Score> helix = new LinkedHashMap<>();
        for (int[] preference : PREFERENCES)
            helix.put(
                    preference[0] + ":" + preference[1],
                    total(free, () -> Quality.Contender.inOneStep(new Waged(preference[0], preference[1])::plan)));
        double allowedPeak = Quality.TOLERANCE * meshkeep.peakOverBound();
        Map.Entry<String, Quality.Score> best = Collections.min(
                helix.entrySet(),
                Map.Entry.comparingByValue(
                        Comparator.<Quality.Score>comparingDouble(score -> Math.max(allowedPeak, score.peakOverBound()))
                                .thenComparingLong(Quality.Score::moves)));
        return new HelixComparison(
                meshkeep,
                helix,
                best.getKey(),
                Meter.round((double) meshkeep.moves() / best.getValue().moves()));
    }

    private static Quality.Score total(List<List<Scene>> worlds, Supplier<Quality.Contender> contenders) {
        return worlds.stream()
                .map(scenes -> Quality.run(scenes, contenders.get()))
                .reduce(Quality.Score.ZERO, Quality.Score::plus);
    }
}
