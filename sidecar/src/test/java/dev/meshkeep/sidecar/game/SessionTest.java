package dev.meshkeep.sidecar.game;

import static dev.meshkeep.sidecar.Sample.DOOR;
import static dev.meshkeep.sidecar.Sample.HERO;
import static dev.meshkeep.sidecar.Sample.NOWHERE;
import static dev.meshkeep.sidecar.Sample.PURSE;
import static dev.meshkeep.sidecar.Sample.UNCHANGED;
import static dev.meshkeep.sidecar.Sample.WAGON;
import static dev.meshkeep.sidecar.Sample.at;
import static dev.meshkeep.sidecar.Sample.effects;
import static dev.meshkeep.sidecar.Sample.gold;
import static dev.meshkeep.sidecar.Sample.hello;
import static dev.meshkeep.sidecar.Sample.in;
import static dev.meshkeep.sidecar.Sample.login;
import static dev.meshkeep.sidecar.Sample.number;
import static dev.meshkeep.sidecar.Sample.numberIn;
import static dev.meshkeep.sidecar.Sample.shape;
import static dev.meshkeep.sidecar.Sample.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.meshkeep.sidecar.protocol.Aboard;
import dev.meshkeep.sidecar.protocol.ArrivalKind;
import dev.meshkeep.sidecar.protocol.Arrived;
import dev.meshkeep.sidecar.protocol.Bind;
import dev.meshkeep.sidecar.protocol.Change;
import dev.meshkeep.sidecar.protocol.Claim;
import dev.meshkeep.sidecar.protocol.Close;
import dev.meshkeep.sidecar.protocol.ContainerGained;
import dev.meshkeep.sidecar.protocol.ContainerReady;
import dev.meshkeep.sidecar.protocol.Content;
import dev.meshkeep.sidecar.protocol.Converted;
import dev.meshkeep.sidecar.protocol.Count;
import dev.meshkeep.sidecar.protocol.DepartureKind;
import dev.meshkeep.sidecar.protocol.Effects;
import dev.meshkeep.sidecar.protocol.Entities;
import dev.meshkeep.sidecar.protocol.Entry;
import dev.meshkeep.sidecar.protocol.FailureKind;
import dev.meshkeep.sidecar.protocol.Flush;
import dev.meshkeep.sidecar.protocol.GiveUp;
import dev.meshkeep.sidecar.protocol.Gone;
import dev.meshkeep.sidecar.protocol.GoneCause;
import dev.meshkeep.sidecar.protocol.Hello;
import dev.meshkeep.sidecar.protocol.Hold;
import dev.meshkeep.sidecar.protocol.Holder;
import dev.meshkeep.sidecar.protocol.Layout;
import dev.meshkeep.sidecar.protocol.Left;
import dev.meshkeep.sidecar.protocol.Locate;
import dev.meshkeep.sidecar.protocol.Move;
import dev.meshkeep.sidecar.protocol.Peek;
import dev.meshkeep.sidecar.protocol.Place;
import dev.meshkeep.sidecar.protocol.Placed;
import dev.meshkeep.sidecar.protocol.PoseTaken;
import dev.meshkeep.sidecar.protocol.Preview;
import dev.meshkeep.sidecar.protocol.Query;
import dev.meshkeep.sidecar.protocol.Recall;
import dev.meshkeep.sidecar.protocol.Reject;
import dev.meshkeep.sidecar.protocol.Removal;
import dev.meshkeep.sidecar.protocol.Remove;
import dev.meshkeep.sidecar.protocol.Reserve;
import dev.meshkeep.sidecar.protocol.SaveNow;
import dev.meshkeep.sidecar.protocol.Seed;
import dev.meshkeep.sidecar.protocol.SeedOnce;
import dev.meshkeep.sidecar.protocol.Seeded;
import dev.meshkeep.sidecar.protocol.Seen;
import dev.meshkeep.sidecar.protocol.ShapeKind;
import dev.meshkeep.sidecar.protocol.Spawn;
import dev.meshkeep.sidecar.protocol.Stored;
import dev.meshkeep.sidecar.protocol.Together;
import dev.meshkeep.sidecar.protocol.Trouble;
import dev.meshkeep.sidecar.protocol.Update;
import dev.meshkeep.sidecar.protocol.Watch;
import dev.meshkeep.sidecar.protocol.WatchReady;
import dev.meshkeep.sidecar.wire.Hangup;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.testkit.TestMesh;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SessionTest {
    private final TestMesh mesh = TestMesh.seeded(1).containers("west", "east").start();
    private final ScriptedGame a = new ScriptedGame(mesh, "a");
    private final ScriptedGame b = new ScriptedGame(mesh, "b");

    @BeforeEach
    void deal() {
        mesh.assign("west", "a");
        mesh.assign("east", "b");
    }

    @AfterEach
    void close() {
        mesh.close();
    }

    private long storedGold(String key) {
        return mesh.stored(key).orElseThrow().get("gold", Codecs.LONG).orElseThrow();
    }

    private static Together trade(long one, long oneGold, long other, long otherGold) {
        return new Together(
                "trade", List.of(new Update(one, gold(oneGold)), new Update(other, gold(otherGold))), effects());
    }

    @Test
    void aTradeThatCrossesARecallCountsAndTheFinalStateTravels() {
        long leaving = a.spawn(PURSE, 10, in("west"));
        long staying = a.spawn(PURSE, 10, in("west"));
        a.call(new Move(leaving, at(3), in("east")));
        Recall recall = a.take(Recall.class);
        assertThat(recall).isEqualTo(new Recall(leaving, DepartureKind.HANDED_OVER, new Holder("b", "")));

        a.call(trade(leaving, 15, staying, 5));
        a.send(new GiveUp(leaving, gold(16), values(7)));

        Arrived arrived = b.take(Arrived.class);
        assertThat(arrived.getKey()).isEqualTo("purse:" + a.nameOf(leaving));
        assertThat(List.of(numberIn(arrived.getValues()), numberIn(arrived.getTravelling())))
                .containsExactly(16L, 7L);
        assertThat(arrived.getPose().getX()).isEqualTo(3);
        assertThat(storedGold("purse:" + a.nameOf(staying))).isEqualTo(5);
        assertThat(a.waiting(Left.class)).isEmpty();
    }

    @Test
    void anEntityThatNeedNotLeaveAfterAllArrivesAgain() {
        long purse = a.spawn(PURSE, 1, in("west"));
        a.call(new Move(purse, UNCHANGED, in("east")));
        a.take(Recall.class);
        a.call(new Move(purse, UNCHANGED, in("west")));
        a.send(new GiveUp(purse, gold(2), List.of()));

        Arrived back = a.take(Arrived.class);
        assertThat(List.of(back.getKind(), back.getOnto(), numberIn(back.getValues())))
                .containsExactly(ArrivalKind.PUT_BACK, 0L, 2L);
    }

    @Test
    void aFailedTradeIsPutBackWithAllThatWasBuiltOnIt() {
        long first = a.spawn(PURSE, 10, in("west"));
        long second = a.spawn(PURSE, 0, in("west"));
        long third = a.spawn(PURSE, 0, in("west"));
        Together bad = trade(first, 0, second, 10);
        long stray = a.newId();
        bad.getEffects().getSpawns().add(new Spawn(stray, PURSE, gold(0), in("atlantis"), 0L));

        long failed = a.begin(bad);
        long built = a.begin(trade(second, 0, third, 10));
        a.send(new Update(first, gold(0)));

        assertThat(a.failureOf(failed).getWhy()).contains("atlantis");
        assertThat(a.failureOf(built).getKind()).isEqualTo(FailureKind.NOT_HELD);
        assertThat(a.take(Left.class)).isEqualTo(new Left(stray, DepartureKind.REJECTED));
        assertThat(a.waiting(Arrived.class))
                .extracting(Arrived::getOnto, arrived -> numberIn(arrived.getValues()))
                .containsExactly(tuple(first, 10L), tuple(second, 0L), tuple(third, 0L));
        a.call(new Flush());
        assertThat(LongStream.of(first, second, third).map(id -> storedGold("purse:" + a.nameOf(id))))
                .containsExactly(10L, 0L, 0L);
    }

    @Test
    void aPoseFromAboardDoesNotUndoBeingSetDown() {
        long wagon = a.spawn(WAGON, 0, in("west"));
        long rider = a.spawn(PURSE, 0, new Place(new Aboard(wagon)));
        a.send(new Update(rider, at(1)));
        a.send(new Remove(wagon, at(20), Removal.DESTROY));
        a.send(new Update(rider, at(2)));

        Placed placed = a.take(Placed.class);
        assertThat(List.of(placed.getPlace().getContainer(), placed.getPose().getX()))
                .containsExactly("west", 21f);
        assertThat(((Stored) a.call(new Preview(rider))).getPose().getX()).isEqualTo(21);
        a.send(new PoseTaken(rider));
        a.send(new Update(rider, at(22)));
        assertThat(((Stored) a.call(new Preview(rider))).getPose().getX()).isEqualTo(22);
    }

    @Test
    void aLoginThatCrossesAnEvictionGetsTheEntityUnderItsNewId() {
        long ada = a.claim("hero:ada");
        b.begin(login("hero:ada"));
        a.take(Recall.class);
        long again = a.begin(login("hero:ada"));
        mesh.runFor(Duration.ofMillis(100));
        a.send(new GiveUp(ada, gold(9), List.of()));

        Arrived back = a.take(Arrived.class);
        assertThat(a.resultOf(again)).isEqualTo(new Entities(List.of(back.getEntity())));
        assertThat(numberIn(back.getValues())).isEqualTo(9);
    }

    @Test
    void aClaimOntoAPawnVoidsWhatThePawnWasMeanwhile() {
        a.call(new Remove(a.claim("hero:ada"), gold(50), Removal.RELEASE));
        long pawn = a.spawn(HERO, 0, in("west"));
        a.call(new Claim(HERO, "hero:ada", gold(0), NOWHERE, true, pawn, true));
        a.send(new Update(pawn, gold(1)));

        Arrived arrived = a.take(Arrived.class);
        assertThat(arrived.getOnto()).isEqualTo(pawn);
        assertThat(arrived.getPose()).isNull();
        a.call(new Flush());
        assertThat(storedGold("hero:ada")).isEqualTo(50);
    }

    @Test
    void aContainerIsReadyAfterItsSceneIsBoundAndIsSeededOnce() {
        b.takesContainers = false;
        b.events().clear();
        mesh.pin("west", "b");
        b.take(ContainerGained.class);
        mesh.runFor(Duration.ofSeconds(2));
        long bind = b.begin(new Bind(DOOR, 7L, "west", gold(3), 0L));
        assertThat(b.waiting(ContainerReady.class)).isEmpty();
        b.takesContainers = true;
        b.take(ContainerReady.class);
        assertThat(b.waiting(Arrived.class))
                .extracting(Arrived::getKey, Arrived::getOnto)
                .containsExactly(tuple("scene:7", bind));

        long seeding = b.begin(new SeedOnce("west", "loot"));
        b.take(Seed.class);
        long loot = b.newId();
        b.send(new Seeded(seeding, List.of(new Spawn(loot, PURSE, gold(4), NOWHERE, 0L)), null));
        assertThat(b.resultOf(seeding)).isEqualTo(true);
        assertThat(storedGold("purse:" + b.nameOf(loot))).isEqualTo(4);
        assertThat(b.call(new SeedOnce("west", "loot"))).isEqualTo(false);
        assertThat(b.waiting(Seed.class)).isEmpty();
    }

    @Test
    void aKeyIsReservedUntilItIsClosed() {
        long reservation = a.begin(new Reserve("hero:new"));
        a.resultOf(reservation);
        mesh.runFor(Duration.ofSeconds(1));
        assertThat(b.failureOf(b.begin(new Reserve("hero:new"))).getKind()).isEqualTo(FailureKind.TAKEN);
        Effects founding = effects();
        founding.getSpawns().add(new Spawn(a.newId(), HERO, gold(8), NOWHERE, reservation));
        a.call(new Together("found", List.of(), founding));
        assertThat(storedGold("hero:new")).isEqualTo(8);

        long unused = a.begin(new Reserve("hero:unused"));
        a.resultOf(unused);
        a.call(new Close(unused));
        mesh.runUntilQuiet();
        b.call(new Reserve("hero:unused"));
    }

    @Test
    void anEntityThatTheGameRejectsKeepsItsRecordAndItsName() {
        long purse = a.spawn(PURSE, 5, in("west"));
        a.call(new Move(purse, new Content(List.of(), null, null, "Ada's"), in("east")));
        a.send(new GiveUp(a.take(Recall.class).getEntity(), UNCHANGED, List.of()));
        Arrived arrived = b.take(Arrived.class);
        b.call(new SaveNow(arrived.getEntity(), gold(6), ""));
        b.send(new Reject(arrived.getEntity(), "no prefab"));

        assertThat(b.take(Trouble.class).getWhy()).contains("no prefab");
        assertThat((String) b.call(new Query("{\"type\":\"purse\"}"))).contains("\"name\":\"Ada's\"", "\"gold\":6");
    }

    @Test
    void aWatchShowsValuesAndLookUpsAnswer() {
        long purse = a.spawn(PURSE, 5, in("west"));
        String key = "purse:" + a.nameOf(purse);
        long watch = b.newId();
        b.call(new Watch(watch, List.of("west"), List.of()));
        assertThat(numberIn(b.take(Seen.class).getStored().getValues())).isEqualTo(5);
        b.take(WatchReady.class);
        a.send(new Update(purse, at(9)));
        assertThat(b.take(Seen.class).getChange()).isEqualTo(Change.MOVED);

        assertThat(b.call(new Locate(key))).isEqualTo(new Holder("a", ""));
        assertThat(((Stored) b.call(new Peek(key))).getEntries())
                .containsExactly(
                        new Entry("gold", shape(ShapeKind.LONG), values(5).get(0)));
        assertThat(b.call(new Count("", "west"))).isEqualTo(1L);
        assertThat(b.failureOf(b.begin(new Query("{"))).getKind()).isEqualTo(FailureKind.INVALID);
        assertThat(b.call(new Hold("east", 5_000, "boss"))).isEqualTo(5_000L);
        a.call(new Remove(purse, UNCHANGED, Removal.DESTROY));
        assertThat(b.take(Gone.class)).isEqualTo(new Gone(watch, key, GoneCause.DESTROYED));
    }

    @Test
    void whatAGameWatchesCountsAsItsMemoryUntilItStops() {
        for (int i = 0; i < 200; i++) a.spawn(PURSE, i, in("west"));
        a.call(new Flush());
        long idle = b.footprintBytes();
        List<Long> watches = List.of(b.newId(), b.newId());
        long[] bytes = new long[2];
        for (int i = 0; i < 2; i++) {
            b.call(new Watch(watches.get(i), List.of("west"), List.of()));
            b.take(WatchReady.class);
            bytes[i] = b.footprintBytes();
        }
        assertThat((bytes[0] - idle) / 200).as("a copy and its entry").isBetween(1_100L, 1_400L);
        assertThat((bytes[1] - bytes[0]) / 200).as("a second entry").isBetween(300L, 350L);

        watches.forEach(watch -> b.send(new Close(watch)));
        b.call(new Flush());
        assertThat((b.footprintBytes() - idle) / 200).isLessThan(20);
    }

    @Test
    void aValueThatDoesNotFitItsShapeEndsTheGameAndIsNotStored() {
        long purse = a.spawn(PURSE, 5, in("west"));
        Content torn = new Content(List.of(ByteBuffer.allocate(7)), null, null, null);

        assertThatThrownBy(() -> a.send(new SaveNow(purse, torn, "")))
                .isInstanceOf(Hangup.class)
                .hasMessageContaining("purse, field gold");
        mesh.runFor(Duration.ofSeconds(6));
        assertThat(storedGold("purse:" + a.nameOf(purse))).isEqualTo(5);
    }

    @Test
    void aNewerBuildConvertsBothWaysAndAnOlderOneKeepsWhatItDoesNotKnow() {
        a.call(new Remove(a.claim("hero:ada"), gold(5), Removal.RELEASE));
        Hello newer = hello("c");
        newer.getTypes()
                .get(HERO)
                .setState(new Layout(List.of(number("cents"), number("level")), 2, 1, Map.of(), List.of()));
        ScriptedGame c = new ScriptedGame(mesh, newer, request -> {
            boolean up = request.getToVersion() == 2;
            return new Converted(
                    request.getEntries().stream()
                            .map(entry -> {
                                long number = numberIn(List.of(entry.getValue()));
                                if (entry.getName().equals("level")) return entry;
                                return new Entry(
                                        up ? "cents" : "gold",
                                        entry.getShape(),
                                        values(up ? number * 100 : number / 100).get(0));
                            })
                            .toList(),
                    null);
        });

        Content levelled = new Content(List.of(values(700).get(0), values(3).get(0)), null, null, null);
        c.call(new Claim(HERO, "hero:ada", levelled, NOWHERE, false, 0L, false));
        Arrived ada = c.take(Arrived.class, arrived -> arrived.getType() == HERO);
        assertThat(ada.getValues()).containsExactly(values(500).get(0), ByteBuffer.allocate(0));
        c.call(new Remove(ada.getEntity(), levelled, Removal.RELEASE));

        a.call(login("hero:ada"));
        Arrived back = a.take(Arrived.class, arrived -> arrived.getType() == HERO);
        assertThat(numberIn(back.getValues())).isEqualTo(7);
        a.call(new SaveNow(back.getEntity(), gold(8), ""));
        assertThat(mesh.stored("hero:ada").orElseThrow().get("level", Codecs.LONG))
                .hasValue(3L);
    }
}
