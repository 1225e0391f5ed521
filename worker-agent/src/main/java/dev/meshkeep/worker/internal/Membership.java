package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.Farewells;
import dev.meshkeep.schemas.ReplyOrder;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Ack;
import dev.meshkeep.schemas.event.Heartbeat;
import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.schemas.event.MemberState;
import dev.meshkeep.schemas.event.Phase;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.event.Report;
import dev.meshkeep.schemas.event.TypeInfo;
import dev.meshkeep.state.StateSchema;
import dev.meshkeep.worker.AgentSettings;
import dev.meshkeep.worker.ErrorHandler;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.MeshException.Kind;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import dev.meshkeep.worker.internal.containers.LeasedContainer;
import dev.meshkeep.worker.internal.game.Budget;
import dev.meshkeep.worker.internal.game.Counters;
import dev.meshkeep.worker.internal.log.Directory;
import dev.meshkeep.worker.link.Incoming;
import dev.meshkeep.worker.link.Link;
import dev.meshkeep.worker.link.Network;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A worker's standing with the mesh: joining, living, being declared dead, joining again, draining and leaving. */
final class Membership {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final long RECONNECT_NANOS = 1_000_000_000;

    /** A service that has not answered for this long will not take anything over before the process is killed. */
    private static final long DRAIN_ANSWER_NANOS = 3_000_000_000L;

    private final AgentContext context;
    private final Network network;

    /** Others may learn of its admission first, and hand entities over at once. */
    private final List<Reply> aheadOfAdmission = new ArrayList<>();

    private Directory directory = new Directory();
    private ReplyOrder replyOrder = new ReplyOrder();
    private @Nullable Link link;
    private @Nullable Incarnation current;
    private long incarnation;
    private long predecessor;
    private long connectAtNanos;
    private String lastTrouble = "";
    private boolean repliesMayBeLost;
    private boolean stopped;
    private boolean draining;
    private long drainBeganNanos;
    private @Nullable MeshException rejection;
    private boolean guestsSentHome;

    Membership(AgentContext context) {
        this.context = context;
        this.network = context.network();
        predecessor = context.settings().game().predecessor();
        newIncarnation();
        connect();
    }

    /** Null while it joins, and after it has left. */
    @Nullable
    Incarnation current() {
        return current;
    }

    boolean isStopped() {
        return stopped;
    }

    void awaitAdmission(Duration limit) {
        long deadlineNanos = network.nanoTime() + limit.toNanos();
        while (current == null) {
            if (rejection != null) throw rejection;
            if (link == null || network.nanoTime() - deadlineNanos >= 0) {
                String why = link == null ? lastTrouble : link.describeSilence();
                disconnect(Duration.ZERO, null);
                throw new MeshException(
                        Kind.NOT_JOINED,
                        "%s could not join the mesh: %s"
                                .formatted(context.settings().id(), why));
            }
            link.polled();
            if (!receive()) network.idle();
        }
    }

    void poll(long nowNanos, Budget budget) {
        if (link == null && !stopped && nowNanos - connectAtNanos >= 0) connect();
        if (link != null) link.polled();
        if (current != null) current.clock.beginFrame(nowNanos);
        // First, so that the routine report counts against the budget and does not come on top of it.
        reportIfDue();
        try {
            context.callbacks().run();
            while (budget.allowsStep() && ((current != null && current.runStep()) || receive())) {
                context.callbacks().run();
            }
            if (current != null) current.work(budget, draining);
            if (draining && !stopped) stopped = current == null || isDrained(current);
        } finally {
            if (current != null) current.outbox.send();
            reportIfDue();
        }
    }

    private void reportIfDue() {
        Report report = current == null ? null : current.reporter.take();
        if (link != null && report != null) link.beat(heartbeat(draining ? Phase.DRAINING : Phase.RUNNING, report));
    }

    void drain(long nowNanos) {
        if (draining) return;
        draining = true;
        drainBeganNanos = nowNanos;
        if (current == null) return;

        current.reportTrigger.reportSoon();
        // First, since whoever asked may kill the process before the drain is over.
        current.roster.all().forEach(current.checkpoints::mark);
        current.checkpoints.flush().otherwise(reportedAlready -> {});
    }

    /** @param failure what the game threw, if that is why it leaves */
    List<String> shutdown(Duration patience, @Nullable Throwable failure) {
        stopped = true;
        long deadlineNanos = network.nanoTime() + patience.toNanos();
        Incarnation last = current;
        if (last == null) {
            disconnect(Duration.ZERO, null);
            return List.of();
        }
        last.checkpoints.saveEverything();
        last.outbox.send();
        while (link != null && !last.outbox.isIdle() && network.nanoTime() - deadlineNanos < 0) {
            Incoming next = nextFrom(link);
            Reply reply = next instanceof Incoming.Replied replied ? replied.reply() : null;
            if (next instanceof Incoming.Broken || (reply != null && reply.getBody() instanceof Refused)) break;
            // Whatever else comes now is given to the next holder by this incarnation's fence.
            if (reply != null && reply.getBody() instanceof Ack)
                last.outbox.acknowledge(reply.getPartition(), reply.getSequence());
            if (next == null) network.idle();
            link.polled();
        }
        Stream<String> held = last.roster.all().stream()
                .filter(entity -> !last.outbox.isConfirmed(entity.partition, entity.lastSequence())
                        || last.saves.failing().contains(entity))
                .map(entity -> entity.key);
        List<String> unsaved = Stream.concat(held, last.outbox.unconfirmedDepartures())
                .distinct()
                .toList();
        Heartbeat farewell = heartbeat(Phase.LEFT, last.reporter.last());
        if (failure != null) farewell.setFailure(Farewells.describe(failure));
        if (failure == null && draining) farewell.getReport().setUnproven(List.of());
        last.promises.interruptAll("the worker shut down");
        last.leaseTable.all().forEach(LeasedContainer::endLease);
        current = null;
        disconnect(Duration.ofSeconds(1), farewell);
        return unsaved;
    }

    private boolean isDrained(Incarnation admitted) {
        long spentNanos = admitted.clock.nowNanos() - drainBeganNanos;
        if (spentNanos >= context.settings().drainTimeout().toNanos()
                || directory.successorsOf(incarnation).findAny().isEmpty()) return true;
        Member own = directory.member(incarnation);
        boolean unheard = own != null && !own.getLeaving() && spentNanos >= DRAIN_ANSWER_NANOS;
        if (unheard || admitted.outbox.verdictLagNanos(admitted.clock.nowNanos()) >= DRAIN_ANSWER_NANOS) return true;
        if (!admitted.leaseTable.all().isEmpty()) return false;
        if (!guestsSentHome) admitted.roster.all().forEach(admitted.strays::reconsider);
        guestsSentHome = true;
        return admitted.departures.isIdle() && admitted.parcels.isEmpty() && admitted.outbox.isIdle();
    }

    /** Passes over the replies that have come before. */
    private @Nullable Incoming nextFrom(Link source) {
        while (true) {
            Incoming next = source.receive();
            if (!(next instanceof Incoming.Replied replied)) return next;
            ReplyOrder.Turn turn = replyOrder.turnOf(replied.reply());
            if (turn == ReplyOrder.Turn.AFTER_GAP) return new Incoming.Broken("Kafka lost some of its replies");
            if (turn != ReplyOrder.Turn.REPEAT) return next;
        }
    }

    private boolean receive() {
        Incoming next = link == null ? null : nextFrom(link);
        if (next instanceof Incoming.Replied replied) {
            if (replied.reply().getBody() instanceof Refused refused) {
                // The writes of a live incarnation are never refused. One that is has lost touch with the store.
                end("its write of %s was refused (%s): %s"
                        .formatted(refused.getKey(), refused.getCause(), refused.getDetail()));
            } else if (current != null) {
                current.replied(replied.reply());
            } else {
                aheadOfAdmission.add(replied.reply());
            }
        } else if (next instanceof Incoming.Assigned assigned) {
            directory.apply(assigned);
            if (current != null) current.assigned(assigned.key());
            if (assigned.key().equals(Topics.MEMBER_PREFIX + Topics.hex(incarnation)))
                onOwnMember(directory.member(incarnation));
        } else if (next instanceof Incoming.CaughtUp && current != null) {
            current.inbox.caughtUp();
        } else if (next instanceof Incoming.Broken broken) {
            onBroken(broken.cause());
        }
        return next != null;
    }

    private void onOwnMember(@Nullable Member member) {
        if (member != null && member.getIncompatible()) {
            MeshException why = new MeshException(
                    Kind.UNREADABLE, "%s may not join the mesh: %s".formatted(member.getWorker(), member.getReason()));
            rejection = why;
            stopped = true;
            disconnect(Duration.ZERO, null);
            context.callbacks().post(() -> context.callbacks().report(ErrorHandler.JOINING, why));
        } else if (member == null || member.getState() != MemberState.ACTIVE) {
            stopped |= member != null && member.getReplaced();
            end(member == null ? "the mesh has forgotten it" : member.getReason());
        } else if (repliesMayBeLost) {
            end("its link broke while it was joining");
        } else if (current == null && link != null) {
            Incarnation admitted = new Incarnation(context, link, directory, member);
            // Its hellos go by themselves, or the intent of their batch would come before them.
            admitted.outbox.send();
            aheadOfAdmission.forEach(reply -> admitted.inbox.later(() -> admitted.replied(reply)));

            aheadOfAdmission.clear();
            current = admitted;
            context.settings().game().admitted(incarnation, member.getMaxStateBytes());
            link.beat(heartbeat(Phase.RUNNING, null));
        }
    }

    private void onBroken(String cause) {
        if (current != null) {
            end(cause);
        } else {
            // Its successor must name an admitted predecessor, so this one goes on until it is admitted.
            repliesMayBeLost = true;
            LOG.warn("{} cannot join the mesh: {}", context.settings().id(), cause);
            lastTrouble = cause;
            if (link != null) link.leave(heartbeat(Phase.JOINING, null), Duration.ZERO);
            link = null;
        }
        connectAtNanos = network.nanoTime() + RECONNECT_NANOS;
    }

    private void end(String why) {
        LOG.warn("{} is out of the mesh, and {}: {}", context.settings().id(), stopped ? "stops" : "joins again", why);
        lastTrouble = why;
        if (current != null) {
            current.dropEverything();
            current.promises.interruptAll("the worker was declared dead");
            context.counters().count(Counters.Event.DIED);
            context.announcer().tell("onDeclaredDead", WorkerListener::onDeclaredDead);
            current = null;
        }
        disconnect(Duration.ZERO, null);
        predecessor = incarnation;
        newIncarnation();
    }

    private void newIncarnation() {
        aheadOfAdmission.clear();
        repliesMayBeLost = false;
        replyOrder = new ReplyOrder();
        incarnation = network.random().nextLong(1, Long.MAX_VALUE);
        connectAtNanos = network.nanoTime();
    }

    private void connect() {
        directory = new Directory();
        link = network.connect(incarnation);
        link.beat(heartbeat(Phase.JOINING, null));
    }

    private void disconnect(Duration patience, @Nullable Heartbeat farewell) {
        if (link != null) link.leave(farewell == null ? heartbeat(Phase.LEFT, null) : farewell, patience);
        link = null;
    }

    private Heartbeat heartbeat(Phase phase, @Nullable Report report) {
        AgentSettings settings = context.settings();
        List<TypeInfo> types = phase == Phase.JOINING
                ? settings.registry().schemas().stream().map(StateSchema::info).toList()
                : List.of();
        return new Heartbeat(
                settings.id(),
                incarnation,
                predecessor,
                phase,
                settings.address(),
                settings.capacity(),
                report,
                types,
                settings.build(),
                "");
    }
}
