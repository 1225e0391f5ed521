package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Row.PLANNER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.orchestrator.planner.WorkerState.Mode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlannerPropertiesTest {
    private static final int SEEDS = Integer.getInteger("seeds", 1000);

    /** A random mesh. Its items, known from how they were made, start on one worker wherever a hold could forbid gathering. */
    private record Case(Snapshot snapshot, List<List<String>> items) {
        static Case of(long seed, boolean plain) {
            Random random = new Random(seed * 7919);
            int workerCount = 1 + random.nextInt(8);
            List<WorkerState> workers = IntStream.range(0, workerCount)
                    .mapToObj(w -> plain
                            ? WorkerState.of("w" + w)
                            : new WorkerState(
                                    "w" + w,
                                    0.5 * (1 + random.nextInt(4)),
                                    List.of(Mode.values()).get(Math.max(0, random.nextInt(8) - 5)),
                                    random.nextInt(8) > 0))
                    .toList();
            int count = 1 + random.nextInt(random.nextBoolean() ? 20 : 120);
            List<Integer> cells =
                    new ArrayList<>(IntStream.range(0, count).boxed().toList());
            Collections.shuffle(cells, random);
            double spread = 2 * random.nextDouble();
            List<ContainerState> containers = new ArrayList<>();
            List<List<String>> items = new ArrayList<>();
            List<Binding> bindings = new ArrayList<>();
            List<Hold> holds = new ArrayList<>();
            while (!cells.isEmpty()) {
                int size = Math.min(cells.size(), random.nextInt(5) == 0 ? 2 + random.nextInt(3) : 1);
                int kind = random.nextInt(3);
                boolean held = random.nextInt(seed % 3 == 0 ? 3 : 10) == 0;
                boolean moving = !plain && !held && random.nextInt(20) == 0;
                String owner = "w" + random.nextInt(workerCount + 1);
                String target = "w" + random.nextInt(workerCount + 1);
                List<String> ids = new ArrayList<>();
                for (int i = 0; i < size; i++) {
                    int cell = cells.remove(cells.size() - 1);
                    Hint hint = plain
                            ? new Hint(1, kind == 0 ? "g" + items.size() : "", 0, false)
                            : new Hint(
                                    1 + random.nextInt(2),
                                    kind == 0 ? "g" + items.size() : "",
                                    random.nextInt(3) / 2.0,
                                    random.nextInt(60) == 0);
                    Box box = new Box(64 * (cell % 9), 0, 64 * Math.floorDiv(cell, 9), 64, 64, 64);
                    ids.add("c" + cell);
                    containers.add(ContainerState.of("c" + cell, cell % 31 == 30 ? "cave" : "", box, hint)
                            .withOwner(
                                    held || moving || random.nextInt(4) > 0
                                            ? owner
                                            : "w" + random.nextInt(workerCount + 1))
                            .withMoveTo(moving ? target : null)
                            .withUtilization(
                                    workerCount * (0.06 + 0.3 * Math.exp(spread * random.nextGaussian())) / count));
                }
                if (kind == 1) bindings.add(Binding.cohesion(items.size() + 1L, ids));
                if (kind == 2) bindings.add(Binding.portal("p" + items.size(), ids));
                if (held) holds.add(new Hold(ids.get(random.nextInt(size)), 10));
                items.add(ids);
            }
            return new Case(new Snapshot(workers, containers, bindings, holds), items);
        }

        Set<String> live() {
            return snapshot.workers().stream().map(WorkerState::id).collect(Collectors.toSet());
        }

        boolean isHeld(List<String> item) {
            return snapshot.holds().stream().anyMatch(hold -> item.contains(hold.container()))
                    && live().contains(Row.owners(snapshot).get(item.get(0)));
        }
    }

    @Test
    void noPlanSplitsAnItemMovesAHeldOneOrLeavesAnOrphan() {
        Map<Move.Kind, Integer> kinds = new HashMap<>();
        Planner planner = new Planner(PlannerSettings.DEFAULTS.withBudget(6, 4));
        for (int seed = 0; seed < SEEDS; seed++) {
            Case test = Case.of(seed, false);
            Plan plan = planner.plan(test.snapshot);
            Set<String> live = test.live();
            Map<String, String> before = Row.owners(test.snapshot);
            Map<String, String> after = new HashMap<>();
            test.snapshot
                    .after(plan.moves())
                    .containers()
                    .forEach(c -> after.put(c.id(), live.contains(c.movingTo()) ? c.movingTo() : c.owner()));
            assertThat(live).as("seed %d", seed).containsAll(after.values());
            for (List<String> item : test.items) {
                assertThat(item.stream().map(after::get).distinct())
                        .as("seed %d, %s", seed, item)
                        .hasSize(1);
                if (test.isHeld(item))
                    assertThat(after.get(item.get(0))).as("seed %d", seed).isEqualTo(before.get(item.get(0)));
            }
            Set<String> active = test.snapshot.workers().stream()
                    .filter(w -> w.mode() == Mode.ACTIVE)
                    .map(WorkerState::id)
                    .collect(Collectors.toSet());
            for (Move move : plan.moves()) {
                kinds.merge(move.kind(), 1, Integer::sum);
                assertThat(move.to()).as("seed %d", seed).isNotEqualTo(move.from());
                if (move.kind() == Move.Kind.BALANCE)
                    assertThat(active).as("seed %d", seed).contains(move.to());
            }
        }
        assertThat(kinds)
                .containsKeys(
                        Move.Kind.ORPHAN, Move.Kind.DRAIN, Move.Kind.COHESION, Move.Kind.DEDICATED, Move.Kind.BALANCE);
    }

    @Test
    void theOrderOfTheInputDoesNotMatter() {
        for (int seed = 0; seed < SEEDS / 4; seed++) {
            Snapshot snapshot = Case.of(seed, false).snapshot;
            Snapshot reversed = new Snapshot(
                    reversed(snapshot.workers()),
                    reversed(snapshot.containers()),
                    reversed(snapshot.bindings()),
                    reversed(snapshot.holds()));
            assertThat(PLANNER.plan(reversed)).as("seed %d", seed).isEqualTo(PLANNER.plan(snapshot));
        }
    }

    private static <T> List<T> reversed(List<T> list) {
        List<T> copy = new ArrayList<>(list);
        Collections.reverse(copy);
        return copy;
    }

    @Test
    void aSettledLayoutIsLeftAlone() {
        List<Integer> restless = new ArrayList<>();
        for (int seed = 0; seed < SEEDS; seed++) {
            Snapshot snapshot = Case.of(seed, seed % 2 == 0).snapshot;
            snapshot = snapshot.withContainers(
                    snapshot.containers().stream().map(c -> c.withMoveTo(null)).toList());
            if (!PLANNER.settle(snapshot.after(PLANNER.settle(snapshot).moves()))
                    .moves()
                    .isEmpty()) restless.add(seed);
        }
        assertThat(restless).isEmpty();
    }

    @Test
    void thePeakIsNearTheLowerBoundOrNoWorseThanLongestFirst() {
        int outOfReach = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            Case test = Case.of(seed, true);
            Map<String, Double> loads = test.snapshot.containers().stream()
                    .collect(Collectors.toMap(ContainerState::id, ContainerState::utilization));
            Map<String, String> owners = Row.owners(test.snapshot);
            double[] greedy = new double[test.live().size()];
            List<Double> free = new ArrayList<>();
            double bound =
                    loads.values().stream().mapToDouble(Double::doubleValue).sum() / greedy.length;
            for (List<String> item : test.items) {
                double load = item.stream().mapToDouble(loads::get).sum();
                bound = Math.max(bound, load);
                if (test.isHeld(item))
                    greedy[Integer.parseInt(owners.get(item.get(0)).substring(1))] += load;
                else free.add(load);
            }
            free.sort(Comparator.reverseOrder());
            for (double load : free) {
                Arrays.sort(greedy);
                greedy[0] += load;
            }
            double allowed = Math.max(1.10 * bound, Arrays.stream(greedy).max().orElseThrow());
            if (allowed > 1.10 * bound) outOfReach++;
            assertThat(PLANNER.settle(test.snapshot).peak()).as("seed %d", seed).isLessThanOrEqualTo(allowed + 1e-6);
        }
        assertThat(outOfReach).as("meshes with large or held items in the way").isGreaterThan(20);
    }
}
