package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Row.PLANNER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.orchestrator.planner.WorkerState.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A running mesh, over many passes. */
class CalmTest {
    private final List<Move> made = new ArrayList<>();
    private Snapshot mesh;
    private Plan last;

    private void start(Row row) {
        mesh = row.snapshot();
        last = PLANNER.plan(mesh);
        mesh = mesh.after(last.moves());
        settle();
        made.clear();
    }

    private void pass() {
        last = PLANNER.plan(mesh, last);
        made.addAll(last.moves());
        mesh = mesh.after(last.moves());
    }

    private void settle() {
        for (int passes = 0; passes == 0 || !last.moves().isEmpty(); passes++) {
            assertThat(passes).isLessThan(100);
            pass();
        }
    }

    @ParameterizedTest
    @CsvSource({"100, 0.025", "100, 0.0001", "7, 0.3", "13, 0.2"})
    void noiseMovesNothingOnceSettled(int containers, double utilization) {
        start(Row.of("w1", "w2", "w3", "w4", "w5").times(containers, "w1", utilization));
        assertThat(Row.owners(mesh).values()).contains("w1", "w2", "w3", "w4", "w5");
        Random random = new Random(1);
        for (int pass = 0; pass < 200; pass++) {
            mesh = mesh.withContainers(mesh.containers().stream()
                    .map(c -> c.withUtilization(utilization * (0.95 + 0.1 * random.nextDouble())))
                    .toList());
            pass();
        }
        assertThat(made).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRollingDeployMovesEachContainerOnce(boolean cordonFirst) {
        Row row = Row.of("w1", "w2", "w3", "w4");
        new Random(2).doubles(200, .002, .02).forEach(utilization -> row.on(null, utilization));
        start(row);
        if (cordonFirst) change(worker -> worker.in(Mode.CORDONED));
        for (String old : List.of("w1", "w2", "w3", "w4")) {
            // Without a cordon, the old worker must be told to go before its successor counts as measured.
            WorkerState successor = new WorkerState(old + "'", 1, Mode.ACTIVE, cordonFirst);
            mesh = mesh.withWorkers(
                    Stream.concat(mesh.workers().stream(), Stream.of(successor)).toList());
            settle();
            mesh = mesh.draining(old);
            settle();
            mesh = mesh.withWorkers(
                    mesh.workers().stream().filter(w -> !w.id().equals(old)).toList());
            change(worker -> new WorkerState(worker.id(), 1, worker.mode(), true));
            settle();
        }
        assertThat(made).hasSize(200).allMatch(move -> move.kind() == Move.Kind.DRAIN);
        assertThat(made).extracting(Move::container).doesNotHaveDuplicates();
    }

    private void change(UnaryOperator<WorkerState> change) {
        mesh = mesh.withWorkers(mesh.workers().stream().map(change).toList());
    }

    @Test
    void aBudgetDelaysMovesAndDoesNotChangeThem() {
        Planner planner = new Planner(PlannerSettings.DEFAULTS.withBudget(5, 3));
        Snapshot start = Row.of("w1", "w2", "w3", "w4")
                .times(60, "w1", .02)
                .times(40, "w2", .02)
                .snapshot();
        Snapshot now = start;
        for (Plan plan = planner.plan(now); !plan.moves().isEmpty(); plan = planner.plan(now, plan)) {
            assertThat(plan.moves()).hasSizeLessThanOrEqualTo(5);
            assertThat(plan.moves())
                    .filteredOn(move -> "w1".equals(move.from()))
                    .hasSizeLessThanOrEqualTo(3);
            made.addAll(plan.moves());
            now = now.after(plan.moves());
        }
        assertThat(made)
                .hasSizeGreaterThan(40)
                .hasSameSizeAs(planner.settle(start).moves());
        assertThat(now).isEqualTo(start.after(planner.settle(start).moves()));
    }

    @Test
    void movesInFlightUseUpTheBudgetAndAreNotRepeated() {
        Row row = Row.of("w1", "w2")
                .times(10, "w1", .1)
                .change(8, c -> c.withMoveTo("w2"))
                .change(9, c -> c.withMoveTo("w2"));
        Plan plan = new Planner(PlannerSettings.DEFAULTS.withBudget(3, 3)).plan(row.snapshot());
        assertThat(plan.moves()).hasSize(1);
        assertThat(Stream.concat(plan.moves().stream(), plan.deferred().stream())
                        .map(Move::container))
                .containsExactlyInAnyOrder("c5", "c6", "c7");
    }

    @Test
    void aSmallImbalanceIsNoExcuseToTidyTheWholeMap() {
        Row row = Row.of("w1", "w2");
        for (int c = 0; c < 100; c++) row.on("w1", .0058).on("w2", .0042);
        assertThat(PLANNER.settle(row.snapshot()).moves()).hasSizeBetween(10, 30);
    }

    @Test
    void anOrphanGoesWhereItWasAlreadyGoing() {
        Row row = Row.of("w1", "w2").on("w2", .2).on("dead", .01).on("w1", .2).change(1, c -> c.withMoveTo("w1"));
        assertThat(row.plan().moves()).extracting(Move::to).containsExactly("w1");
    }
}
