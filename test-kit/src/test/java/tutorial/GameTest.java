package tutorial;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.testkit.TestMesh;
import org.junit.jupiter.api.Test;

class GameTest {
    @Test
    void goldIsNeitherLostNorDoubledWheneverTheWorkerDies() {
        for (int steps = 0; steps < 40; steps++) {
            try (TestMesh mesh = TestMesh.seeded(steps)
                    .types(Player.TYPE, Crate.TYPE)
                    .containers("harbour")
                    .start()) {
                Game a = mesh.addWorker("a", Game::new);
                Player alice = mesh.await(a.login("alice"));
                mesh.runUntilQuiet();

                a.loot(alice, a.crates.get(0));
                for (int i = 0; i < steps; i++) mesh.step();
                mesh.crash("a");
                Game b = mesh.addWorker("b", Game::new);
                mesh.runUntilQuiet();

                int inCrates = b.crates.stream().mapToInt(crate -> crate.gold).sum();
                assertThat(inCrates + mesh.await(b.login("alice")).gold).isEqualTo(100);
            }
        }
    }
}
