package dev.meshkeep.orchestrator.planner;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NeighboursTest {
    @Test
    void findsWhatComparingEveryPairFinds() {
        int found = 0;
        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed);
            int[][] low = new int[40][3];
            int[][] size = new int[40][3];
            ContainerState[] containers = new ContainerState[40];
            for (int c = 0; c < containers.length; c++) {
                for (int axis = 0; axis < 3; axis++) {
                    low[c][axis] = random.nextInt(16) - 8;
                    size[c][axis] = 1 + random.nextInt(random.nextInt(6) == 0 ? 12 : 4);
                }
                containers[c] = container(
                        c,
                        new Box(
                                low[c][0] + size[c][0] / 2.0,
                                low[c][1] + size[c][1] / 2.0,
                                low[c][2] + size[c][2] / 2.0,
                                size[c][0],
                                size[c][1],
                                size[c][2]));
            }
            List<String> expected = new ArrayList<>();
            for (int a = 0; a < containers.length; a++) {
                for (int b = a + 1; b < containers.length; b++) {
                    int[] overlap = new int[3];
                    for (int axis = 0; axis < 3; axis++) {
                        overlap[axis] = Math.min(low[a][axis] + size[a][axis], low[b][axis] + size[b][axis])
                                - Math.max(low[a][axis], low[b][axis]);
                    }
                    if (IntStream.of(overlap).allMatch(o -> o >= 0)
                            && IntStream.of(overlap).filter(o -> o == 0).count() <= 1) expected.add(a + "-" + b);
                }
            }
            assertThat(pairs(containers)).as("seed %d", seed).containsExactlyInAnyOrderElementsOf(expected);
            found += expected.size();
        }
        assertThat(found).isGreaterThan(1000);
    }

    @Test
    void aFlatGridWithRoundingErrorsHasFourNeighboursToACell() {
        ContainerState[] grid = IntStream.range(0, 100)
                .mapToObj(c -> container(c, new Box(0.1f * (c % 10), 0, 0.1f * Math.floorDiv(c, 10), 0.1, 0, 0.1)))
                .toArray(ContainerState[]::new);
        assertThat(pairs(grid)).hasSize(180);
    }

    @Test
    void aHeapOfBoxesInOnePlaceGivesABoundedNumberOfPairs() {
        ContainerState[] heap = IntStream.range(0, 5000)
                .mapToObj(c -> container(c, new Box(0, 0, 0, 64, 64, 64)))
                .toArray(ContainerState[]::new);
        assertThat(Neighbours.pairs(heap).size() / 2).isBetween(4999, 26 * 5000);
    }

    private static ContainerState container(int number, Box box) {
        return ContainerState.of("c" + number, "", box, Hint.NONE);
    }

    private static List<String> pairs(ContainerState[] containers) {
        Ints pairs = Neighbours.pairs(containers);
        return IntStream.range(0, pairs.size() / 2)
                .mapToObj(p -> Math.min(pairs.get(2 * p), pairs.get(2 * p + 1)) + "-"
                        + Math.max(pairs.get(2 * p), pairs.get(2 * p + 1)))
                .toList();
    }
}
