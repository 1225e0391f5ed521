package dev.meshkeep.lab.drill.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringWriter;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CheckerTest {
    private static final Copy A = new Copy("a", 2, 0);
    private static final Copy B = new Copy("b", 0, 1);

    private final Ledger ledger = new Ledger();

    @BeforeEach
    void aIsChangedTwiceAndAcknowledged() {
        write(journal -> {
            journal.changed(0, 1);
            journal.changed(1, 2);
            journal.acknowledged(1);
            journal.acknowledged(2);
        });
    }

    @Test
    void aChangeThatWasNeverAcknowledgedMayBeLost() {
        write(journal -> journal.changed(2, 3));

        Findings findings = check(List.of(A, B), List.of(B, A));

        assertThat(findings.isSound()).isTrue();
        assertThat(findings.lost()).extracting(Change::stamp).containsExactly(3L);
    }

    @Test
    void aStaleRestoreIsFoundAfterLaterChangesHaveCoveredIt() {
        write(successor -> {
            successor.changed(1, 11);
            successor.changed(11, 12);
            successor.acknowledged(12);
        });
        List<Copy> world = List.of(new Copy("a", 12, 0), B);

        assertFinds(check(world, world), 1, 0, 0, 0);
    }

    @Test
    void halfATradeDoublesOneItemAndLosesTheOther() {
        List<Copy> world = List.of(new Copy("a", 2, 1), B);

        assertFinds(check(world, world), 0, 1, 1, 0);
    }

    @Test
    void anEntityMustBeAliveExactlyOnce() {
        assertFinds(check(List.of(A, B), List.of(A, B, B)), 0, 1, 0, 0);
        assertFinds(check(List.of(A, B), List.of(A)), 0, 0, 1, 0);
    }

    @Test
    void aRecordThatVanishesTakesItsItemAndItsHistoryAlong() {
        assertFinds(check(List.of(B), List.of(B)), 2, 0, 1, 0);
    }

    @Test
    void theWorkersAndTheStoreMustAgreeOnAStateThatSomeoneWrote() {
        List<Copy> invented = List.of(A, new Copy("b", 99, 1));

        assertFinds(check(List.of(A, B), List.of(new Copy("a", 1, 0), B)), 0, 0, 0, 1);
        assertFinds(check(List.of(A, B), List.of(A, B, new Copy("c", 0, 1))), 0, 0, 0, 1);
        assertFinds(check(invented, invented), 0, 0, 0, 1);
    }

    private void write(Consumer<Journal> facts) {
        StringWriter lines = new StringWriter();
        facts.accept(new Journal(lines));
        lines.toString().lines().forEach(ledger.open()::read);
    }

    private Findings check(List<Copy> stored, List<Copy> alive) {
        return Checker.check(2, ledger.changes(), stored, alive);
    }

    private static void assertFinds(Findings findings, int lost, int doubled, int missing, int mismatched) {
        assertThat(List.of(
                        findings.lostAcknowledged(), findings.duplicates(), findings.missing(), findings.mismatched()))
                .as("%s", findings.examples())
                .containsExactly(lost, doubled, missing, mismatched);
        assertThat(findings.isSound()).isFalse();
    }
}
