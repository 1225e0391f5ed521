package tutorial;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerBuilder;
import java.nio.file.Path;

public final class Main {
    private Main() {}

    public static void main(String[] args) throws InterruptedException {
        WorkerBuilder builder = Worker.builder(Path.of(args[0])).id(args[1]).types(Player.TYPE, Crate.TYPE);
        try (Worker mesh = builder.drainOnExit().join(ofSeconds(30))) {
            Game game = new Game(mesh);
            mesh.listen(game);
            game.login(args[1]).then(player -> System.out.println("Logged in with " + player.gold + " gold."));
            int shown = -1;
            while (mesh.isRunning()) {
                mesh.poll(ofMillis(2));
                if (shown != game.crates.size()) System.out.println("Crates here: " + game.crates.size());
                shown = game.crates.size();
                Thread.sleep(16);
            }
        }
    }
}
