package dev.meshkeep.checkpoint.rule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.entity.Entities;
import dev.meshkeep.schemas.event.Ack;
import dev.meshkeep.schemas.event.ApplyRollback;
import dev.meshkeep.schemas.event.CancelClaimKey;
import dev.meshkeep.schemas.event.Claim;
import dev.meshkeep.schemas.event.ClaimAgain;
import dev.meshkeep.schemas.event.ClaimKey;
import dev.meshkeep.schemas.event.Declined;
import dev.meshkeep.schemas.event.Delete;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Fence;
import dev.meshkeep.schemas.event.Grant;
import dev.meshkeep.schemas.event.HandOver;
import dev.meshkeep.schemas.event.Hello;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.schemas.event.Page;
import dev.meshkeep.schemas.event.Parcel;
import dev.meshkeep.schemas.event.Patch;
import dev.meshkeep.schemas.event.PatchWanted;
import dev.meshkeep.schemas.event.Pause;
import dev.meshkeep.schemas.event.PlaceClaim;
import dev.meshkeep.schemas.event.Refusal;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.schemas.event.Release;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.event.Reserved;
import dev.meshkeep.schemas.event.Resume;
import dev.meshkeep.schemas.event.Save;
import dev.meshkeep.schemas.event.Send;
import dev.meshkeep.schemas.event.Serve;
import dev.meshkeep.schemas.event.Swept;
import dev.meshkeep.schemas.event.Wake;
import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Vec3;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RuleTest {
    private static final long A = 1;
    private static final long B = 2;
    private static final long TOOL = 9;
    private static final String HERE = Places.container("here");

    private final Ledger ledger = new MemoryLedger();
    private final List<Object> replies = new ArrayList<>();
    private final Rule rule = new Rule(0, 1, ledger, (receiver, reply) -> replies.add(reply.getBody()));
    private long sequence;
    private long nowMs = 1_900_000_000_000L;

    @BeforeEach
    void meet() {
        send(A, "#", new Hello("a"));
        send(B, "#", new Hello("b"));
    }

    /** Returns the replies that the request caused, to anyone. */
    private List<Object> send(long sender, String key, Object body) {
        replies.clear();
        rule.apply(key, new Request(sender, ++sequence, false, false, body), nowMs);
        return List.copyOf(replies);
    }

    @Test
    void aWokenWorkerThatGivesUpAKeyWhichNobodyHoldsIsWokenAgain() {
        send(B, "#", new Serve(List.of("bank")));
        Message note = new Message("1", "bank:1", "note", ByteBuffer.allocate(0), "", false, 0L, 0L, 0L, null);
        assertThat(send(A, "bank:1", new Send(note, null))).containsExactly(new Wake("bank:1"));
        send(B, "bank:1", new ClaimKey(false, 0L, 0L));

        assertThat(send(B, "bank:1", new CancelClaimKey())).containsExactly(new Wake("bank:1"));
    }

    @Test
    void aPatchThatWasMeantForAnEarlierHolderIsDeclined() {
        send(A, "x", new Save(1L, true, false, "", null, named("x")));
        Patch late = new Patch(named("x"), named("y"), List.of(), "operator", "", 1L);
        assertThat(send(TOOL, "x", late)).singleElement().isInstanceOf(PatchWanted.class);
        send(A, "x", new Release(1L, 0L, "", null));
        send(B, "x", new ClaimKey(false, 0L, 0L));

        assertThat(send(TOOL, "x", late)).singleElement().isInstanceOf(Declined.class);
    }

    private static Entity named(String name) {
        return new Entity(
                "crate",
                0,
                0L,
                name,
                false,
                false,
                false,
                false,
                new Location("", "here", "", ""),
                Entities.motion(Pose.ORIGIN, Vec3.ZERO),
                ByteBuffer.allocate(0));
    }

    private static Save create(long epoch) {
        return new Save(epoch, true, false, "", null, named("new"));
    }

    private static Save save(long epoch, String name) {
        return new Save(epoch, false, false, "", null, named(name));
    }

    private Page claim(long sender, long leaseEpoch, String after) {
        return (Page) send(sender, "#", new Claim(List.of(new PlaceClaim(HERE, leaseEpoch, false)), after))
                .get(0);
    }

    private static void assertRefused(List<Object> answers, Refusal cause) {
        assertThat(answers)
                .singleElement()
                .isInstanceOfSatisfying(
                        Refused.class, refused -> assertThat(refused.getCause()).isEqualTo(cause));
    }

    @Test
    void anOlderSaveThatArrivesAfterALaterOneIsAcknowledgedAndNotApplied() {
        send(A, "k", create(1));
        Request autosave = new Request(A, ++sequence, true, false, save(1, "autosave"));
        send(A, "k", save(1, "final"));
        rule.apply("k", autosave, nowMs);

        assertThat(replies).containsExactly(new Ack());
        assertThat(ledger.record("k").getEntity().getName()).isEqualTo("final");
    }

    @Test
    void aFenceRefusesEveryLaterWriteAndFreesTheRecordAtTheNextEpoch() {
        send(A, "k", create(1));
        assertThat(claim(B, 5, "").getGrants()).isEmpty();
        assertThat(send(TOOL, "#", new Fence(A))).containsExactly(new ClaimAgain(List.of(HERE)));

        assertRefused(send(A, "k", save(1, "late")), Refusal.FENCED);
        assertRefused(send(A, "k", new Delete(1L, "", null)), Refusal.FENCED);
        assertThat(claim(B, 5, "").getGrants()).containsExactly(new Grant("k", 2L, named("new")));
    }

    @Test
    void onlyTheHolderWritesAndOnlyAtTheRecordsEpoch() {
        send(A, "k", create(1));
        assertRefused(send(B, "k", save(1, "other")), Refusal.NOT_THE_HOLDER);
        assertRefused(send(A, "k", save(2, "guessed")), Refusal.NOT_THE_HOLDER);
        assertRefused(send(B, "k", create(1)), Refusal.NOT_RESERVED);
        assertRefused(send(A, "absent", save(1, "")), Refusal.NO_RECORD);
        assertRefused(send(77, "k", save(1, "")), Refusal.UNKNOWN_SENDER);
        assertThat(ledger.record("k").getVersion()).isEqualTo(1);
    }

    @Test
    void aLateSaveRevivesNothingAndALateDeleteSparesTheSuccessor() {
        send(A, "k", create(1));
        send(A, "k", new HandOver(1L, B, new Parcel(1L, 1, 0L, 0L, ByteBuffer.allocate(0)), named("moved")));
        send(B, "k", new Delete(2L, "", null));
        assertRefused(send(A, "k", save(1, "late")), Refusal.STALE_EPOCH);
        assertThat(ledger.header("k").deleted()).isTrue();

        assertThat(send(A, "k", new ClaimKey(false, 0L, 0L))).containsExactly(new Reserved("k", 3L));
        send(A, "k", create(3));
        assertRefused(send(B, "k", new Delete(2L, "", null)), Refusal.STALE_EPOCH);
        assertThat(ledger.header("k").deleted()).isFalse();
    }

    @Test
    void anEpochDoesNotFallWhenItsTombstoneExpires() {
        send(A, "old", create(1));
        send(A, "old", new Delete(1L, "", null));
        deleteOneEachHour(54);

        assertThat(ledger.header("old")).isNull();
        assertThat(send(B, "old", new ClaimKey(false, 0L, 0L))).containsExactly(new Reserved("old", 2L));
    }

    @ParameterizedTest
    @ValueSource(ints = {30, -30})
    void aWrongClockNeitherHastensNorStopsExpiry(int daysAhead) {
        nowMs += Duration.ofDays(100).toMillis();
        deleteOneEachHour(50);
        String before = deleteOneEachHour(1);
        nowMs += Duration.ofDays(daysAhead).toMillis();
        String during = deleteOneEachHour(1);
        nowMs -= Duration.ofDays(daysAhead).toMillis();
        String after = deleteOneEachHour(1);

        deleteOneEachHour(20);
        assertThat(Stream.of(before, during, after).map(ledger::header)).doesNotContainNull();

        deleteOneEachHour(60);
        assertThat(Stream.of(before, after).map(ledger::header)).containsOnlyNulls();
    }

    /** Gives the last key. */
    private String deleteOneEachHour(int hours) {
        String key = "";
        for (int i = 0; i < hours; i++) {
            nowMs += Duration.ofHours(1).toMillis();
            key = "at" + nowMs;
            send(A, key, create(1));
            send(A, key, new Delete(1L, "", null));
            assertThat(ledger.header(key).deleted()).isTrue();
        }
        return key;
    }

    @Test
    void askingOnlyForAnExistingRecordDoesNotStandInTheWayOfItsCreate() {
        assertThat(send(B, "k", new ClaimKey(true, 0L, 0L))).containsExactly(new Reserved("k", 0L));

        assertThat(send(A, "k", create(1))).isEmpty();
    }

    @Test
    void aLargeRollbackIsAppliedInPagesAndOnlyAsItsLastLeaderStagedIt() {
        long successor = TOOL + 1;
        Edit back = Edit.newBuilder().setEntity(named("then")).build();
        send(TOOL, "only in the first plan", new Pause(1L, back));
        IntStream.range(0, 5_000).forEach(i -> send(successor, "k" + i, new Pause(1L, back)));

        String after = ((Swept) send(successor, "#", new ApplyRollback(1L, successor, ""))
                        .get(0))
                .getAfter();
        assertThat(ledger.keys("", 10_000)).hasSize(4_096);
        assertThat(send(successor, "#", new ApplyRollback(1L, successor, after)))
                .containsExactly(new Swept(""));
        assertThat(ledger.keys("", 10_000)).hasSize(5_000);

        assertThat(claim(B, 5, "").getGrants()).isEmpty();
        assertThat(send(A, "k999", new ClaimKey(true, 0L, 0L))).isEmpty();
        assertRefused(send(TOOL, "k0", back), Refusal.HELD);
        assertRefused(send(TOOL, "k0", new Pause(2L, null)), Refusal.HELD);
        assertThat(send(successor, "#", new Resume(1L, after)))
                .contains(new Grant("k999", 2L, named("then")), new ClaimAgain(List.of(HERE)));
    }

    @Test
    void aClaimIsPagedAndAnOlderLeaseGetsNothing() {
        IntStream.range(0, 5_000).forEach(i -> send(A, "k" + i, create(1)));
        send(TOOL, "#", new Fence(A));
        Page first = claim(B, 5, "");
        send(3, "#", new Hello("c"));

        assertThat(claim(3, 4, "").getGrants()).isEmpty();
        Page second = claim(B, 5, first.getAfter());
        assertThat(first.getGrants()).hasSize(4_096);
        assertThat(second.getGrants()).hasSize(904);
        assertThat(second.getAfter()).isEmpty();
    }
}
