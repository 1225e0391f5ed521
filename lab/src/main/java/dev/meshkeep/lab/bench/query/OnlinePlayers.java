package dev.meshkeep.lab.bench.query;

import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.worker.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** A worker on a thread of its own, whose players keep earning. */
final class OnlinePlayers implements AutoCloseable {
    static final int SAVES_PER_SECOND = 1_000;
    private static final int FRAMES_PER_SECOND = 50;

    private final ScheduledExecutorService loop = Executors.newSingleThreadScheduledExecutor();
    private final Worker mesh;
    private final List<Player> players = new ArrayList<>();
    private boolean earning;
    private int next;

    /** Joining declares the types. */
    OnlinePlayers(MeshConfig config) {
        mesh = Worker.builder(config)
                .id("bench")
                .types(Player.TYPE, Player.INDEXED, Player.PLAIN)
                .join(Rig.PATIENCE);
        var unused = loop.scheduleAtFixedRate(this::frame, 0, 1_000 / FRAMES_PER_SECOND, TimeUnit.MILLISECONDS);
    }

    /** Logs the first players in, and returns once each has a save that the store has not written to its disk. */
    void logIn(int count) {
        List<Player> arrived = IntStream.range(0, count)
                .mapToObj(number -> mesh.submit(
                        worker -> worker.claim(Player.TYPE, Player.keyOf(Player.TYPE, number), Player::new)))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
        mesh.submit(worker -> {
                    players.addAll(arrived);
                    players.forEach(this::earn);
                    earning = true;
                    return worker.flush();
                })
                .join();
    }

    /** Ends the play, and gives the players by number as they are saved. */
    List<Player> stop() {
        mesh.submit(worker -> {
                    earning = false;
                    return worker.flush();
                })
                .join();
        return players;
    }

    private void frame() {
        for (int i = 0; earning && i < SAVES_PER_SECOND / FRAMES_PER_SECOND; i++)
            earn(players.get(next++ % players.size()));
        mesh.poll(Duration.ofMillis(10));
    }

    /** Enough that some come into the top. */
    private void earn(Player player) {
        player.gold += 1L << 30;
        player.xp += 1L << 30;
        mesh.dirty(player);
    }

    @Override
    public void close() {
        CompletableFuture.runAsync(mesh::close, loop).join();
        loop.shutdownNow();
    }
}
