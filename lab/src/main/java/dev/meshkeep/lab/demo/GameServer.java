package dev.meshkeep.lab.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.lab.rig.Frames;
import dev.meshkeep.lab.rig.WorkerLoop;
import dev.meshkeep.ops.demo.game.Game;
import dev.meshkeep.worker.Worker;
import java.io.BufferedWriter;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;

/** One worker process of the demo. It runs the game, and tells the demo what it sees. */
final class GameServer {
    /** Followed by a key: a client connects here. */
    static final String LOG_IN = "login ";

    /** Followed by a key: a client connects here, unless it is playing somewhere. */
    static final String LOG_IN_IF_AWAY = "away ";

    /** From now on, every thing is reported in every frame. */
    static final String WATCH = "watch";

    private static final Duration POLL_BUDGET = Duration.ofMillis(4);

    private final PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out, UTF_8)));
    private final Game game;
    private final Worker mesh;
    private boolean watched;
    private int reportedCount = -1;

    private GameServer(Path clientProperties, String id) {
        game = new Game(
                Worker.builder(clientProperties).id(id).drainOnExit(),
                (key, thing) -> out.println(
                        Sightings.ARRIVED + " " + Sighting.of(key, thing).toWords()));
        mesh = game.mesh();
    }

    /** Takes the client.properties and the worker id. */
    public static void main(String[] arguments) {
        GameServer server = new GameServer(Path.of(arguments[0]), arguments[1]);
        WorkerLoop.run(server.mesh, server::obey, server::frame);
    }

    private void obey(String order) {
        String key = order.substring(order.indexOf(' ') + 1);
        if (order.equals(WATCH)) {
            watched = true;
        } else if (order.startsWith(LOG_IN)) {
            game.logIn(key);
        } else {
            mesh.locate(key).then(holder -> {
                if (holder.isEmpty()) game.logIn(key);
            });
        }
    }

    private void frame() {
        long startNanos = System.nanoTime();
        mesh.poll(POLL_BUDGET);
        game.tick(1f / Frames.PER_SECOND);
        mesh.reportTick(Duration.ofNanos(System.nanoTime() - startNanos));

        if (watched) {
            game.things()
                    .forEach(thing -> out.println(Sightings.SEEN + " "
                            + Sighting.of(mesh.keyOf(thing), thing).toWords()));
            out.println(Sightings.FRAME);
        }
        if (game.things().size() != reportedCount) {
            reportedCount = game.things().size();
            out.println(Sightings.COUNT + " " + reportedCount);
        }
        out.flush();
    }
}
