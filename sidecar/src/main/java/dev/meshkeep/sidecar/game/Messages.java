package dev.meshkeep.sidecar.game;

import dev.meshkeep.sidecar.protocol.Ask;
import dev.meshkeep.sidecar.protocol.Deliver;
import dev.meshkeep.sidecar.protocol.Handled;
import dev.meshkeep.sidecar.protocol.Mail;
import dev.meshkeep.sidecar.protocol.Ran;
import dev.meshkeep.sidecar.protocol.Refused;
import dev.meshkeep.sidecar.protocol.ReturnCause;
import dev.meshkeep.sidecar.protocol.Returned;
import dev.meshkeep.sidecar.protocol.Send;
import dev.meshkeep.sidecar.protocol.Threw;
import dev.meshkeep.sidecar.protocol.Update;
import dev.meshkeep.sidecar.protocol.Values;
import dev.meshkeep.sidecar.wire.Hangup;
import dev.meshkeep.worker.Handling;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Question;
import dev.meshkeep.worker.RemoteGame;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.type.Handlers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Sends a game's messages, and has it handle those of its entities. */
final class Messages {
    private record Delivery(List<RemoteGame.Offer> offers, RemoteGame.Outcomes outcomes) {}

    private final Outlet outlet;
    private final Worker worker;
    private final Declarations declarations;
    private final Calls calls;
    private final Mirrors mirrors;
    private final Mutations mutations;
    private final Map<Mirror, Delivery> unanswered = new HashMap<>();

    Messages(
            Outlet outlet,
            Worker worker,
            Declarations declarations,
            Calls calls,
            Mirrors mirrors,
            Mutations mutations) {
        this.outlet = outlet;
        this.worker = worker;
        this.declarations = declarations;
        this.calls = calls;
        this.mirrors = mirrors;
        this.mutations = mutations;
        mirrors.whenVoid(mirror -> {
            Delivery delivery = unanswered.remove(mirror);
            if (delivery != null) delivery.outcomes().accept(List.of());
        });
    }

    void send(long call, Send send) {
        GameMessage type = declarations.message(send.getType());
        GameMessage.Body body = new GameMessage.Body(type.body.check(send.getBody()));
        if (send.getTimer() != null) throw new IllegalArgumentException("a timer is set only in an atomic save");
        calls.confirm(call, () -> worker.send(send.getTo(), type.core, body));
    }

    @SuppressWarnings("unchecked") // Its answers are bodies too.
    void ask(long call, Ask ask) {
        GameMessage type = declarations.message(ask.getType());
        GameMessage.Body body = new GameMessage.Body(type.body.check(ask.getBody()));
        if (type.answer == null) throw new IllegalArgumentException(type.core + " has no answer; send it instead");
        var question = (Question<GameMessage.Body, GameMessage.Body>) type.core;
        calls.answer(call, () -> worker.ask(ask.getTo(), question, body), answer -> new Values(answer.write()));
    }

    void deliver(Mirror mirror, List<RemoteGame.Offer> offers, RemoteGame.Outcomes outcomes) {
        unanswered.put(mirror, new Delivery(offers, outcomes));
        outlet.tell(new Deliver(mirror.id, offers.stream().map(this::mailOf).toList()));
    }

    void handled(long call, Handled handled) {
        Mirror mirror = mirrors.find(handled.getEntity());
        Delivery delivery = mirror == null ? null : unanswered.remove(mirror);
        List<Object> outcomes = handled.getOutcomes();
        if (mirror != null
                && (delivery == null || outcomes.size() > delivery.offers().size()))
            throw Hangup.violation("the entity %d has handled what was not delivered", mirror.id);
        List<Handlers.Code> code = new ArrayList<>();
        NavigableMap<Integer, Mutations.Mutation> ran = new TreeMap<>();
        for (Object outcome : outcomes) {
            if (outcome instanceof Ran run) {
                Mutations.Mutation mutation =
                        mutations.prepare(List.of(new Update(handled.getEntity(), run.getContent())), run.getEffects());
                Object answer =
                        delivery == null ? null : answerOf(delivery.offers().get(code.size()), run);
                ran.put(code.size(), mutation);
                code.add((entity, body, tx) -> {
                    mutation.applyTo((Handling) tx);
                    return answer;
                });
            } else {
                code.add(codeOf(outcome));
            }
        }
        int counted = delivery == null ? 0 : delivery.outcomes().accept(code);
        ran.headMap(counted).values().forEach(Mutations.Mutation::keep);
        Collection<Mutations.Mutation> failed = ran.tailMap(counted).values();
        failed.forEach(Mutations.Mutation::undo);
        if (failed.isEmpty()) {
            if (delivery == null) calls.done(call, null);
            else calls.doneOnceStored(call);
        } else if (call != 0) {
            calls.fail(
                    call,
                    new MeshException(
                            MeshException.Kind.FAILED, "what a handler did could not be saved, and is undone"));
        }
    }

    private static Handlers.Code codeOf(Object outcome) {
        return (entity, body, tx) -> {
            if (outcome instanceof Threw threw) throw new GameException(threw.getWhy());
            ((Handling) tx).refuse(((Refused) outcome).getWhy());
            return null;
        };
    }

    private @Nullable Object answerOf(RemoteGame.Offer offer, Ran run) {
        var message = offer.stored().getMessage();
        Fields answer = declarations.message(message.getType()).answer;
        return answer == null || message.getReturned() != null
                ? null
                : new GameMessage.Body(answer.check(run.getAnswer()));
    }

    private Mail mailOf(RemoteGame.Offer offer) {
        var message = offer.stored().getMessage();
        var failure = message.getReturned();
        return new Mail(
                declarations.message(message.getType()).index,
                ((GameMessage.Body) offer.body()).write(),
                message.getFrom(),
                offer.stored().getSentAt(),
                failure == null
                        ? null
                        : new Returned(Translation.same(failure.getCause(), ReturnCause.class), failure.getDetail()));
    }
}
