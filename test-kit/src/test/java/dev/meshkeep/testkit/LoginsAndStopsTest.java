package dev.meshkeep.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.worker.Pending;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoginsAndStopsTest extends TwoWorkers {
    @Test
    void aLoginThatTimedOutOnACutOffWorkerEvictsNobody() {
        mesh.cutOff("b");
        b.login("p").timeout(Duration.ofSeconds(1));
        mesh.runFor(Duration.ofMillis(1_500));
        mesh.await(a.login("p"));

        mesh.resume("b");
        mesh.runUntilQuiet();

        assertThat(a.heard).containsExactly("CREATED p");
    }

    /** The second login is given up at each step in turn, and the player then logs in on the first worker again. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theLoginThatIsNotCancelledWins(boolean cutOff) {
        for (int steps = 0; steps < 80; steps++) {
            start(steps);
            mesh.await(a.login("p"));
            Pending<Piece> givenUp = b.login("p");
            for (int i = 0; i < steps && !givenUp.isDone(); i++) mesh.step();
            if (cutOff) mesh.cutOff("b");
            givenUp.cancel();
            Pending<Piece> again = a.login("p");
            mesh.runFor(Duration.ofMillis(500));
            mesh.resume("b");
            mesh.runUntilQuiet();

            assertThat(a.mesh.holds(again.result())).as("after %d steps", steps).isTrue();
        }
    }

    @Test
    void aWorkerThatClaimsAKeyInEveryFrameStillYieldsIt() {
        mesh.await(a.login("bank"));
        mesh.everyFrame("a", () -> a.mesh.find("bank").ifPresent(here -> a.login("bank")));
        Duration start = mesh.elapsed();

        mesh.await(b.login("bank"));

        assertThat(mesh.elapsed().minus(start)).isLessThan(Duration.ofMillis(300));
    }

    @Test
    void aFleetThatStopsAtOnceSavesFirstAndWaitsForNobody() {
        Piece crate = a.spawn(Piece.CRATE, "crate", WEST);
        String key = a.mesh.keyOf(crate);
        mesh.runUntilQuiet();
        crate.gems = 7;
        Duration start = mesh.elapsed();

        a.mesh.requestDrain();
        b.mesh.requestDrain();
        mesh.runUntil(() -> !a.mesh.isRunning() && !b.mesh.isRunning());

        assertThat(mesh.elapsed().minus(start)).isLessThan(Duration.ofMillis(500));
        assertThat(Piece.gemsOf(mesh.stored(key).orElseThrow())).isEqualTo(7);
    }

    @Test
    void aDrainDoesNotWaitForAServiceThatHasStoppedToo() {
        mesh.pauseService();
        Duration start = mesh.elapsed();

        a.mesh.requestDrain();
        mesh.runUntil(() -> !a.mesh.isRunning());

        assertThat(mesh.elapsed().minus(start)).isLessThan(Duration.ofSeconds(4));
    }
}
