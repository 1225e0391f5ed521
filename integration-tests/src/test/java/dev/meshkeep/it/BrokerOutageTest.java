package dev.meshkeep.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.embedded.EmbeddedBroker;
import dev.meshkeep.it.Games.Game;
import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.lab.drill.load.Piece;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Saved;
import dev.meshkeep.worker.SavedEntity;
import dev.meshkeep.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BrokerOutageTest {
    private static final Duration OUTAGE = Duration.ofSeconds(30);

    @Test
    void whileTheBrokerIsAwayNobodyIsDeclaredDeadAndNothingIsLost() {
        try (EmbeddedBroker broker = EmbeddedBroker.temporary();
                RealMesh mesh = RealMesh.on(broker::clientProperties).start();
                Games games = new Games()) {
            List<Game> both = Stream.of("w1", "w2")
                    .map(id -> games.join(Worker.builder(mesh.config()).id(id)))
                    .toList();
            List<List<Piece>> traders = both.stream()
                    .map(game -> LongStream.range(0, 2)
                            .mapToObj(item -> games.result(game.mesh.claim(
                                    Games.PLAYER, game.mesh.id() + ":" + item, () -> Piece.carrying(item))))
                            .toList())
                    .toList();

            broker.stop();
            long backNanos = System.nanoTime() + OUTAGE.toNanos();
            List<Piece> pair = traders.get(0);
            Pending<Saved> trade =
                    both.get(0).mesh.together("trade", pair, together -> pair.forEach(piece -> piece.item ^= 1));
            games.until("the outage to end", () -> {
                for (Game game : both) {
                    for (Piece piece : game.pieces.values()) {
                        piece.stamp++;
                        game.mesh.dirty(piece);
                    }
                }
                return System.nanoTime() - backNanos >= 0;
            });
            assertThat(both).allMatch(game -> game.mesh.health().isCutOff());
            assertThat(trade.isDone()).isFalse();
            broker.restart();

            games.result(trade);
            for (Game game : both) {
                games.result(game.mesh.flush());
                game.pieces.forEach((key, piece) -> {
                    SavedEntity saved = games.result(game.mesh.peek(key)).orElseThrow();
                    assertThat(saved.get("stamp", Codecs.LONG)).contains(piece.stamp);
                    assertThat(saved.get("item", Codecs.LONG)).contains(piece.item);
                });
            }
            // Were the silence held against them, it would show within one timeout.
            long judgedNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(4);
            games.until("a timeout to pass", () -> System.nanoTime() - judgedNanos >= 0);
            assertThat(both).allMatch(game -> game.deaths == 0 && game.pieces.size() == 2);
        }
    }
}
