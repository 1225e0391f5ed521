package dev.meshkeep.lab.simulation;

import static dev.meshkeep.lab.simulation.MutationTest.without;

import java.util.stream.Stream;

/** The mechanisms behind messages, timers and claims of several keys. */
final class MessageMutants {
    static final String PREFIX = "for messages, ";

    private static final String MAILBOXES = "checkpoint.rule.Mailboxes";
    private static final String RULE = "checkpoint.rule.MessageRule";
    private static final String STEPS = "history.rollback.MessageSteps";
    private static final String RUNS = "worker.internal.messaging.HandlerRuns";

    private MessageMutants() {}

    static Stream<Mutant> all() {
        return Stream.of(
                        without(
                                "a plain receipt in the next intent",
                                "worker.internal.log.MessageGuards",
                                "receipts.add(item);"),
                        without(
                                "a sender's leaving after what it sent",
                                "worker.internal.log.Outbox",
                                "guards.leaves(key);"),
                        without(
                                "an atomic batch for a handler that sends",
                                RUNS,
                                "if (!isOneWrite) outbox.makeAtomic();"),
                        new Mutant("storing earlier runs before a drop", RUNS, "this::write", "() -> {}"),
                        without("an atomic return", "worker.internal.messaging.Courier", "outbox.makeAtomic();"),
                        without("a new courier after a fence", RULE, "serving.courier() != courier"),
                        without("waking again after a fence", RULE, "mailboxes.reconsiderOnDemand();"),
                        new Mutant("waking again after a release", MAILBOXES, "again || !isWoken", "!isWoken"),
                        without(
                                "delivery with a restore",
                                "checkpoint.rule.PlaceClaims",
                                "mailboxes.changedHands(key);"),
                        without("delivery with a grant", "checkpoint.rule.Ownership", "mailboxes.changedHands(key);"),
                        without(
                                "returns after a delete",
                                "checkpoint.rule.Ownership",
                                "mailboxes.afterDelete(key, nowMs);"),
                        new Mutant(
                                "a rollback removing what was sent since",
                                STEPS,
                                "steps.add(new Step(key, Step.Action.DELETE,",
                                "steps.remove(new Step(key, Step.Action.DELETE,"),
                        without("a rollback bringing back what was handled since", STEPS, "!was.equals(is)"),
                        without("a rollback keeping a backend's", STEPS, "stored.getState() == MessageState.HANDLED"),
                        without("a timer's due time", RULE, "stored.getUntil() > nowMs"),
                        without("the return of a cancelled timer", RULE, "stored.getMessage().getReturnable()"),
                        new Mutant(
                                "recognising a backend's repeat",
                                "checkpoint.rule.MessageTools",
                                "else if (earlier == null)",
                                "else"),
                        without(
                                "keeping a note while its message is stored",
                                "checkpoint.request.NoteSweep",
                                "message != null"),
                        without(
                                "waiting behind a sender's earlier one",
                                "worker.internal.messaging.Mailbox",
                                "postponedSenders.contains(next.message().getFrom())"),
                        without(
                                "passing over a push while behind",
                                "worker.internal.messaging.Mailbox",
                                "behind && !mail.getFetched()"),
                        without(
                                "passing on a key that cannot be loaded",
                                "worker.internal.messaging.OnDemand",
                                "outbox.add(key, new PassOn(0L));"),
                        new Mutant(
                                "one order for claims of several keys",
                                "worker.internal.ownership.JointClaims",
                                "List.copyOf(requests.entrySet())",
                                "asked.stream().map(key -> Map.entry(key, requests.get(key))).toList()"),
                        without(
                                "ending a reservation that a claim replaces",
                                "worker.internal.ownership.KeyClaims",
                                "reservations.giveWay(key);"))
                .map(one -> new Mutant(PREFIX + one.mechanism(), one.className(), one.piece(), one.replacement()));
    }
}
