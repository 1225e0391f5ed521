package dev.meshkeep.lab.bench.planner;

import dev.meshkeep.orchestrator.planner.Planner;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** Takes each contender through a world's scenes, all from the same first layout, which is the curve cut's own. */
final class Quality {
    static final double TOLERANCE = 1.10;

    /**
     * One contender in one world.
     *
     * @param peakOverBound the worst of all steps: the busiest worker over the lower bound
     * @param moves containers moved in all steps, orphans aside
     * @param splitPairs neighbours on different workers, as the mean of the steps
     * @param stepsOutOfBalance steps that ended over both 1.10 times the bound and longest-first from the same layout
     */
    record Score(double peakOverBound, long moves, double splitPairs, int stepsOutOfBalance) {
        static final Score ZERO = new Score(0, 0, 0, 0);

        Score plus(Score other) {
            return new Score(
                    Math.max(peakOverBound, other.peakOverBound),
                    moves + other.moves,
                    splitPairs + other.splitPairs,
                    stepsOutOfBalance + other.stepsOutOfBalance);
        }
    }

    record Result(String world, int steps, Score meshkeep, Score curveCut, Score longestFirst) {
        static Result empty(String world) {
            return new Result(world, 0, Score.ZERO, Score.ZERO, Score.ZERO);
        }

        Result plus(Result other) {
            return new Result(
                    world,
                    steps + other.steps,
                    meshkeep.plus(other.meshkeep),
                    curveCut.plus(other.curveCut),
                    longestFirst.plus(other.longestFirst));
        }
    }

    /** Gives the layouts that it goes through in answer to a change, of which the last stays. */
    interface Contender {
        List<int[]> plan(Scene scene, int[] before);

        static Contender inOneStep(BiFunction<Scene, int[], int[]> plan) {
            return (scene, before) -> List.of(plan.apply(scene, before));
        }
    }

    private Quality() {}

    static Result compare(Planner planner, String world, List<Scene> scenes) {
        return new Result(
                world,
                scenes.size() - 1,
                run(scenes, new RunningPlanner(planner)::plan),
                run(scenes, Contender.inOneStep(CurveCut::plan)),
                run(scenes, Contender.inOneStep(Greedy::plan)));
    }

    static Score run(List<Scene> scenes, Contender contender) {
        int[] layout = CurveCut.deal(scenes.get(0));
        List<Score> steps = new ArrayList<>();
        for (Scene scene : scenes.subList(1, scenes.size())) {
            int[] next = layout;
            long moves = 0;
            for (int[] onTheWay : contender.plan(scene, layout)) {
                moves += scene.moves(next, onTheWay);
                next = onTheWay;
            }
            if (!scene.allows(layout, next)) {
                throw new IllegalStateException("a layout splits an item, moves a held one or leaves an orphan");
            }
            double peak = scene.peak(next);
            double allowed = Math.max(TOLERANCE * scene.lowerBound(), scene.peak(Greedy.plan(scene, layout)));
            steps.add(new Score(
                    peak / scene.lowerBound(),
                    moves,
                    (double) scene.splitPairs(next) / (scenes.size() - 1),
                    peak > allowed + 1e-9 ? 1 : 0));
            layout = next;
        }
        return steps.stream().reduce(Score.ZERO, Score::plus);
    }
}
