package dev.meshkeep.testkit;

import static dev.meshkeep.testkit.Piece.CRATE;
import static dev.meshkeep.testkit.Piece.PLAYER;
import static dev.meshkeep.testkit.Piece.SHIP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.meshkeep.space.Area;
import dev.meshkeep.space.ChunkGrid;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Holder;
import dev.meshkeep.worker.Interest;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Seen;
import dev.meshkeep.worker.Watch;
import dev.meshkeep.worker.WatchListener;
import dev.meshkeep.worker.Watched;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Worker b watches the west, which a has. */
class WatchTest extends TwoWorkers {
    private static final Watched THE_WEST = Watched.containers(List.of("west"));

    /** Writes into the game's own log, so that the order shows. */
    private class Eyes implements WatchListener {
        @Override
        public void onSeen(Seen entity) {
            b.heard.add("seen " + nameOf(entity));
        }

        @Override
        public void onChanged(Seen entity) {
            b.heard.add("changed " + nameOf(entity));
        }

        @Override
        public void onMoved(Seen entity) {
            b.heard.add("moved " + nameOf(entity));
        }

        @Override
        public void onGone(Seen last, Gone why) {
            b.heard.add(why + " " + nameOf(last));
        }
    }

    private static String nameOf(Seen entity) {
        return entity.saved().get("name", Codecs.STRING).orElseThrow();
    }

    private Watch watch(Watched watched) {
        settle();
        Watch watch = b.mesh.watch(watched, new Eyes());
        mesh.runUntil(watch::isReady);
        return watch;
    }

    private void settle() {
        mesh.runUntilQuiet();
        mesh.runFor(Duration.ofSeconds(1));
    }

    @Test
    void copiesAreTypedAndFollowTheirEntity() {
        Piece crate = a.spawn(CRATE, "crate", WEST);
        String key = a.mesh.keyOf(crate);
        Watch watch = watch(THE_WEST);
        Seen first = watch.find(key).orElseThrow();

        crate.gems = 7;
        a.mesh.dirty(crate);
        settle();
        crate.velocity = new Vec3(1, 0, 0);
        a.mesh.dirtyPose(crate);
        settle();

        Seen last = watch.find(key).orElseThrow();
        last.as(CRATE).gems = 99;
        assertThat(first.as(CRATE).gems).isZero();
        assertThat(last.as(CRATE).gems).isEqualTo(7);
        assertThat(last.as(CRATE).velocity).isEqualTo(crate.velocity);
        assertThat(last.holder().map(Holder::workerId)).contains("a");
        assertThatThrownBy(() -> last.as(SHIP)).hasMessageContaining("is a crate, not a ship");
        mesh.await(a.mesh.destroy(crate));
        settle();
        assertThat(b.heard).containsExactly("seen crate", "changed crate", "moved crate", "DESTROYED crate");
    }

    @Test
    void whatIsHandedToTheWatcherIsThereExactlyOnceAfterEveryPoll() {
        Piece ship = a.spawn(SHIP, "ship", WEST);
        a.spawn(CRATE, "crate", Place.aboard(ship));
        Watch watch = watch(THE_WEST);
        mesh.everyFrame(
                "b",
                () -> assertThat(Stream.concat(
                                b.names().stream(), watch.all().stream().map(WatchTest::nameOf)))
                        .containsExactlyInAnyOrder("ship", "crate"));

        a.mesh.move(ship, EAST);
        settle();

        assertThat(b.heard).containsSubsequence("ARRIVED_HERE ship", "HANDED_OVER ship");
        assertThat(b.heard).containsSubsequence("ARRIVED_HERE crate", "HANDED_OVER crate");
        assertThat(watch.all()).isEmpty();
    }

    @Test
    void ridersComeAndGoWithTheirCarrier() {
        Piece ship = a.spawn(SHIP, "ship", WEST);
        a.spawn(CRATE, "crate", Place.aboard(a.spawn(SHIP, "truck", Place.aboard(ship))));
        Watch watch = watch(THE_WEST);
        assertThat(b.heard).containsExactly("seen ship", "seen truck", "seen crate");

        mesh.await(a.mesh.stow(ship));
        settle();

        assertThat(b.heard).contains("PUT_AWAY ship");
        assertThat(watch.all()).isEmpty();
    }

    @Test
    void aLoggedOutPlayerIsShownOnlyByKey() {
        Piece ada = mesh.await(a.mesh.claim(PLAYER, "ada", () -> Piece.named("ada"), WEST));
        Watch place = watch(THE_WEST);
        Watch key = watch(Watched.keys(List.of("ada")));

        mesh.await(a.mesh.release(ada));
        settle();

        assertThat(b.heard).containsOnlyOnce("PUT_AWAY ada");
        assertThat(place.all()).isEmpty();
        assertThat(key.find("ada").orElseThrow().holder()).isEmpty();
    }

    @Test
    void aWatchedChunkStaysUnloaded() {
        Area chunk = ChunkGrid.planar("", 16).chunkAt(new Vec3(900, 0, 900));
        Interest interest = a.mesh.request(List.of(chunk));
        mesh.runUntil(() -> mesh.ownerOf(chunk.id()).isPresent());
        mesh.assign(chunk.id(), "a");
        a.spawn(CRATE, "crate", Place.in(chunk.id()));
        settle();
        mesh.unpin(chunk.id());
        interest.close();
        mesh.runUntil(() -> mesh.ownerOf(chunk.id()).isEmpty());

        Watch watch = watch(Watched.areas(List.of(chunk)));
        settle();

        assertThat(watch.all())
                .singleElement()
                .satisfies(crate -> assertThat(crate.holder()).isEmpty());
        assertThat(mesh.ownerOf(chunk.id())).isEmpty();
    }

    @Test
    void aWatcherThatWasDeclaredDeadSeesEverythingAnew() {
        Piece crate = a.spawn(CRATE, "crate", WEST);
        Watch watch = watch(THE_WEST);
        mesh.pause("b");
        mesh.runUntilQuiet();
        mesh.await(a.mesh.destroy(crate));
        a.spawn(CRATE, "barrel", WEST);

        mesh.resume("b");
        mesh.runUntil(() -> b.heard.contains("seen barrel") && watch.isReady());

        assertThat(b.heard).containsSubsequence("seen crate", "INTERRUPTED crate", "seen barrel");
        assertThat(watch.all()).extracting(WatchTest::nameOf).containsExactly("barrel");
    }

    @Test
    void aListenerThatThrowsLosesNothing() {
        a.spawn(CRATE, "one", WEST);
        a.spawn(CRATE, "two", WEST);
        Watch watch = b.mesh.watch(THE_WEST, new WatchListener() {
            @Override
            public void onSeen(Seen entity) {
                throw new IllegalStateException("a bug");
            }
        });
        settle();

        assertThat(mesh.errors()).hasSize(2);
        assertThat(watch.all()).hasSize(2);
        assertThat(watch.isReady()).isTrue();
    }

    @Test
    void aStateThatThisBuildCannotReadIsStillSeen() {
        a.spawn(CRATE, "crate", WEST);
        settle();
        EntityType<Piece> misread = EntityType.<Piece>inWorld("crate", Piece::new)
                .field("name", Codecs.STRING, piece -> piece.name, (piece, name) -> piece.name = name)
                .field("gems", Codecs.STRING, piece -> "", (piece, gems) -> {})
                .version(2)
                .upgrade(1, old -> {})
                .build();
        b = mesh.addWorker("b", worker -> worker.types(misread), Game::new);

        Seen crate = watch(THE_WEST).all().get(0);

        assertThat(nameOf(crate)).isEqualTo("crate");
        assertThatThrownBy(() -> crate.as(misread))
                .isInstanceOfSatisfying(
                        MeshException.class, e -> assertThat(e.kind()).isEqualTo(MeshException.Kind.UNREADABLE))
                .hasMessageContaining("gems");
    }

    @Test
    void aRefusedUpdateLeavesTheWatchAsItWas() {
        a.spawn(CRATE, "crate", WEST);
        Watch watch = watch(THE_WEST);
        List<String> keys = IntStream.range(0, Watched.MAX_PER_WORKER)
                .mapToObj(i -> "k" + i)
                .toList();

        assertThatThrownBy(() -> watch.update(THE_WEST.andKeys(keys))).hasMessageContaining("may watch 65536");
        assertThatThrownBy(() -> b.mesh.watch(Watched.keys(keys), new Eyes())).hasMessageContaining("would make 65537");
        assertThatThrownBy(() -> Watched.keys(List.of(""))).isInstanceOf(IllegalArgumentException.class);
        assertThat(watch.all()).hasSize(1);

        watch.close();
        settle();
        assertThat(b.heard).containsExactly("seen crate");
        assertThatThrownBy(() -> watch.update(THE_WEST)).hasMessage("the watch is closed");
    }
}
