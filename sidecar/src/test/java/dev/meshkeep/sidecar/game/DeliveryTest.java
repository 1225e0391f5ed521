package dev.meshkeep.sidecar.game;

import static dev.meshkeep.sidecar.Sample.BALANCE;
import static dev.meshkeep.sidecar.Sample.PAY;
import static dev.meshkeep.sidecar.Sample.UNCHANGED;
import static dev.meshkeep.sidecar.Sample.effects;
import static dev.meshkeep.sidecar.Sample.gold;
import static dev.meshkeep.sidecar.Sample.numberIn;
import static dev.meshkeep.sidecar.Sample.values;
import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.sidecar.protocol.Arrived;
import dev.meshkeep.sidecar.protocol.Ask;
import dev.meshkeep.sidecar.protocol.Deliver;
import dev.meshkeep.sidecar.protocol.DepartureKind;
import dev.meshkeep.sidecar.protocol.Effects;
import dev.meshkeep.sidecar.protocol.GiveUp;
import dev.meshkeep.sidecar.protocol.Handled;
import dev.meshkeep.sidecar.protocol.Mail;
import dev.meshkeep.sidecar.protocol.Ran;
import dev.meshkeep.sidecar.protocol.Recall;
import dev.meshkeep.sidecar.protocol.Refused;
import dev.meshkeep.sidecar.protocol.ReturnCause;
import dev.meshkeep.sidecar.protocol.Returned;
import dev.meshkeep.sidecar.protocol.Send;
import dev.meshkeep.sidecar.protocol.Threw;
import dev.meshkeep.sidecar.protocol.Timer;
import dev.meshkeep.sidecar.protocol.Together;
import dev.meshkeep.sidecar.protocol.Update;
import dev.meshkeep.sidecar.protocol.Values;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.testkit.TestMesh;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DeliveryTest {
    private final TestMesh mesh = TestMesh.seeded(2).containers("west").start();
    private final ScriptedGame game = new ScriptedGame(mesh, "a");

    @AfterEach
    void close() {
        mesh.close();
    }

    private void pay(long from, String to, long... amounts) {
        Effects effects = effects();
        for (long amount : amounts) effects.getSends().add(new Send(to, PAY, values(amount), null));
        game.call(new Together("pay", List.of(new Update(from, gold(0))), effects));
    }

    private static Ran ran(long gold) {
        return new Ran(gold(gold), effects(), List.of());
    }

    /** Hands each delivery back until it has so many messages. */
    private List<Long> awaitAmounts(long entity, int count) {
        while (true) {
            Deliver delivery = game.take(Deliver.class, it -> it.getEntity() == entity);
            if (delivery.getMessages().size() == count)
                return delivery.getMessages().stream()
                        .map(mail -> numberIn(mail.getBody()))
                        .toList();
            game.send(new Handled(entity, List.of()));
        }
    }

    @Test
    void messagesKeepTheirOrderThroughAHandlerThatThrowsAndARefusedOneGoesBack() {
        long ada = game.claim("hero:ada");
        long bob = game.claim("hero:bob");
        pay(ada, "hero:bob", 1, 2, 3);

        assertThat(awaitAmounts(bob, 3)).containsExactly(1L, 2L, 3L);
        game.call(new Handled(bob, List.of(ran(1), new Threw("oops"))));
        assertThat(awaitAmounts(bob, 2)).containsExactly(2L, 3L);
        game.call(new Handled(bob, List.of(ran(3), new Refused("too much"))));

        assertThat(mesh.stored("hero:bob").orElseThrow().get("gold", Codecs.LONG))
                .hasValue(3L);
        Mail returned = game.take(Deliver.class, it -> it.getEntity() == ada)
                .getMessages()
                .get(0);
        assertThat(returned.getReturned()).isEqualTo(new Returned(ReturnCause.REFUSED, "too much"));
        assertThat(numberIn(returned.getBody())).isEqualTo(3);
    }

    @Test
    void anOutcomeThatCannotBeSavedIsPutBackAndItsMessageComesAgain() {
        long bob = game.claim("hero:bob");
        pay(game.claim("hero:ada"), "hero:bob", 1, 2);
        awaitAmounts(bob, 2);
        Ran bad = ran(3);
        bad.getEffects().getSends().add(new Send("", PAY, values(1), null));

        game.failureOf(game.begin(new Handled(bob, List.of(ran(1), bad))));

        Arrived back = game.take(Arrived.class);
        assertThat(List.of(back.getOnto(), numberIn(back.getValues()))).containsExactly(bob, 1L);
        assertThat(awaitAmounts(back.getEntity(), 1)).containsExactly(2L);
    }

    @Test
    void anEntityOnDemandAnswersIsRecalledWhenIdleAndLeavesNoRecordIfUnchanged() {
        long ask = game.begin(new Ask("bank:1", BALANCE, List.of()));
        long bank = game.take(Arrived.class).getEntity();
        game.take(Deliver.class);
        game.send(new Handled(bank, List.of(new Ran(UNCHANGED, effects(), values(0)))));
        assertThat(game.resultOf(ask)).isEqualTo(new Values(values(0)));

        assertThat(game.take(Recall.class).getKind()).isEqualTo(DepartureKind.UNLOADED);
        game.send(new GiveUp(bank, UNCHANGED, List.of()));
        mesh.runUntilQuiet();
        assertThat(mesh.stored("bank:1")).isEmpty();
    }

    @Test
    void aTimerIsCancelledByTheNameThatTheGameWorkedOut() {
        long ada = game.claim("hero:ada");
        long timer = game.newId();
        Effects set = effects();
        set.getSends().add(new Send("hero:ada", PAY, values(1), new Timer(timer, 60_000L, false)));
        game.call(new Together("set", List.of(new Update(ada, gold(0))), set));
        Effects cancel = effects();
        cancel.getCancels().add("hero:ada\tmail/" + game.nameOf(timer));
        game.call(new Together("cancel", List.of(new Update(ada, gold(0))), cancel));

        assertThat(game.take(Deliver.class).getMessages().get(0).getReturned().getCause())
                .isEqualTo(ReturnCause.CANCELLED);
    }
}
