package dev.meshkeep.lab.bench.planner;

import dev.meshkeep.lab.bench.planner.Scene.Cell;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Generates worlds, each as a series of scenes with a mean utilization of 0.5. One cell in fifty is bound to the next,
 * and one item in a hundred is held.
 */
final class SceneGenerator {
    private final Random random;
    private final int side;
    private final int workers;

    SceneGenerator(long seed, int side, int workers) {
        random = new Random(seed);
        this.side = side;
        this.workers = workers;
    }

    Map<String, List<Scene>> all() {
        Map<String, List<Scene>> worlds = new LinkedHashMap<>();
        worlds.put("even", even());
        worlds.put("hot spots", hotSpots(3));
        worlds.put("moving crowd", movingCrowd());
        worlds.put("small instances", instances());
        worlds.put("worker lost", resized(workers - 1));
        worlds.put("workers added", resized(workers + workers / 4, workers + workers / 2));
        worlds.put("large items", largeItems());
        return worlds;
    }

    private List<Scene> even() {
        World world = new World(grid(0, side, side));
        return IntStream.range(0, 4)
                .mapToObj(step -> world.scene(workers, cell -> 0.7 + 0.6 * random.nextDouble()))
                .toList();
    }

    /** An even world, in which crowds then gather at new places at each step. */
    List<Scene> hotSpots(int steps) {
        World world = new World(grid(0, side, side));
        List<Scene> scenes = new ArrayList<>(List.of(world.scene(workers, cell -> 1)));
        for (int step = 0; step < steps; step++) {
            List<ToDoubleFunction<Cell>> crowds = IntStream.range(0, 3)
                    .mapToObj(i -> crowd(side * random.nextDouble(), side * random.nextDouble(), side / 14.0))
                    .toList();
            scenes.add(world.scene(
                    workers,
                    cell -> 1
                            + crowds.stream()
                                    .mapToDouble(c -> c.applyAsDouble(cell))
                                    .sum()));
        }
        return scenes;
    }

    private List<Scene> movingCrowd() {
        World world = new World(grid(0, side, side));
        double start = random.nextDouble() * 2 * Math.PI;
        return IntStream.rangeClosed(0, 20)
                .mapToObj(step -> {
                    double angle = start + step * Math.PI / 16;
                    ToDoubleFunction<Cell> crowd = crowd(
                            side * (0.5 + 0.3 * Math.cos(angle)), side * (0.5 + 0.3 * Math.sin(angle)), side / 10.0);
                    return world.scene(workers, cell -> 1 + crowd.applyAsDouble(cell));
                })
                .toList();
    }

    /** Dungeons of 1 to 9 cells, a third of which fill or empty at each step. */
    private List<Scene> instances() {
        double[] busy = new double[side * side / 8];
        List<Cell> cells = new ArrayList<>();
        for (int scope = 1; scope <= busy.length; scope++)
            cells.addAll(grid(scope, 1 + random.nextInt(3), 1 + random.nextInt(3)));
        World world = new World(cells);
        List<Scene> scenes = new ArrayList<>();
        for (int step = 0; step < 6; step++) {
            for (int i = 0; i < busy.length; i++) {
                if (step == 0 || random.nextInt(3) == 0) busy[i] = Math.exp(random.nextGaussian());
            }
            scenes.add(world.scene(workers, cell -> busy[cell.scope() - 1]));
        }
        return scenes;
    }

    /** The worker that is lost has the highest number; {@link CurveCut#deal} decides where that is. */
    List<Scene> resized(int... counts) {
        Scene first = new World(grid(0, side, side)).scene(workers, cell -> 0.7 + 0.6 * random.nextDouble());
        return IntStream.concat(IntStream.of(workers), IntStream.of(counts))
                .mapToObj(count -> new Scene(first.cells(), first.loads(), first.items(), first.held(), count))
                .toList();
    }

    /** Three districts to a worker, a tenth of them held, where 1.10 times the lower bound is often out of reach. */
    private List<Scene> largeItems() {
        World world = new World(grid(0, workers, 3));
        world.heldOneIn = 10;
        return IntStream.range(0, 6)
                .mapToObj(step -> world.scene(workers, cell -> 0.2 + random.nextDouble()))
                .toList();
    }

    /** Ten times the background at its centre. */
    private static ToDoubleFunction<Cell> crowd(double x, double z, double radius) {
        return cell -> 10 * Math.exp(-Math.pow(Math.hypot(cell.x() - x, cell.z() - z) / radius, 2) / 2);
    }

    private static List<Cell> grid(int scope, int width, int depth) {
        return IntStream.range(0, width * depth)
                .mapToObj(i -> new Cell(scope, i % width, i / width))
                .toList();
    }

    private final class World {
        private final List<Cell> cells;
        private final List<List<Integer>> items = new ArrayList<>();
        private int heldOneIn = 100;

        World(List<Cell> cells) {
            this.cells = cells;
            for (int c = 0; c < cells.size(); c += items.get(items.size() - 1).size()) {
                boolean bound = c + 1 < cells.size() && cells.get(c + 1).x() > 0 && random.nextInt(50) == 0;
                items.add(bound ? List.of(c, c + 1) : List.of(c));
            }
        }

        Scene scene(int workers, ToDoubleFunction<Cell> density) {
            List<Double> raw = cells.stream().map(density::applyAsDouble).toList();
            double scale = 0.5
                    * workers
                    / raw.stream().mapToDouble(Double::doubleValue).sum();
            Set<Integer> held = new HashSet<>();
            for (int item = 0; item < items.size(); item++) {
                if (random.nextInt(heldOneIn) == 0) held.add(item);
            }
            return new Scene(cells, raw.stream().map(load -> load * scale).toList(), items, held, workers);
        }
    }
}
