package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Ack;
import dev.meshkeep.schemas.event.Answered;
import dev.meshkeep.schemas.event.ClaimAgain;
import dev.meshkeep.schemas.event.Contested;
import dev.meshkeep.schemas.event.Delivery;
import dev.meshkeep.schemas.event.Grant;
import dev.meshkeep.schemas.event.Hello;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.schemas.event.Mail;
import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.schemas.event.Page;
import dev.meshkeep.schemas.event.PatchWanted;
import dev.meshkeep.schemas.event.ReleaseWanted;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.event.Reserved;
import dev.meshkeep.schemas.event.ReturnsWaiting;
import dev.meshkeep.schemas.event.Wake;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.worker.AgentSettings;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.Health;
import dev.meshkeep.worker.RemoteGame;
import dev.meshkeep.worker.internal.containers.LeaseTable;
import dev.meshkeep.worker.internal.containers.LeasedContainer;
import dev.meshkeep.worker.internal.containers.Leases;
import dev.meshkeep.worker.internal.containers.Probation;
import dev.meshkeep.worker.internal.containers.Restores;
import dev.meshkeep.worker.internal.containers.Strays;
import dev.meshkeep.worker.internal.game.Announcer;
import dev.meshkeep.worker.internal.game.Budget;
import dev.meshkeep.worker.internal.game.Callbacks;
import dev.meshkeep.worker.internal.game.Counters;
import dev.meshkeep.worker.internal.game.FrameClock;
import dev.meshkeep.worker.internal.game.PlannerHints;
import dev.meshkeep.worker.internal.game.ThreadGuard;
import dev.meshkeep.worker.internal.log.Backlog;
import dev.meshkeep.worker.internal.log.Directory;
import dev.meshkeep.worker.internal.log.Housekeeping;
import dev.meshkeep.worker.internal.log.Inbox;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.log.Promises;
import dev.meshkeep.worker.internal.log.ReportTrigger;
import dev.meshkeep.worker.internal.messaging.Asks;
import dev.meshkeep.worker.internal.messaging.Courier;
import dev.meshkeep.worker.internal.messaging.Deliveries;
import dev.meshkeep.worker.internal.messaging.HandlerRuns;
import dev.meshkeep.worker.internal.messaging.Mailboxes;
import dev.meshkeep.worker.internal.messaging.OnDemand;
import dev.meshkeep.worker.internal.messaging.OtherHandlers;
import dev.meshkeep.worker.internal.messaging.RemoteTurns;
import dev.meshkeep.worker.internal.ownership.Arrivals;
import dev.meshkeep.worker.internal.ownership.AtomicWrites;
import dev.meshkeep.worker.internal.ownership.Departures;
import dev.meshkeep.worker.internal.ownership.Evictions;
import dev.meshkeep.worker.internal.ownership.Handovers;
import dev.meshkeep.worker.internal.ownership.JointClaims;
import dev.meshkeep.worker.internal.ownership.KeyClaims;
import dev.meshkeep.worker.internal.ownership.KeyWaits;
import dev.meshkeep.worker.internal.ownership.OperatorEdits;
import dev.meshkeep.worker.internal.ownership.OthersWrites;
import dev.meshkeep.worker.internal.ownership.Parcels;
import dev.meshkeep.worker.internal.ownership.Removals;
import dev.meshkeep.worker.internal.ownership.Reservations;
import dev.meshkeep.worker.internal.ownership.Revivals;
import dev.meshkeep.worker.internal.ownership.Seeds;
import dev.meshkeep.worker.internal.ownership.Wrecks;
import dev.meshkeep.worker.internal.placing.Groups;
import dev.meshkeep.worker.internal.placing.Placement;
import dev.meshkeep.worker.internal.placing.Releases;
import dev.meshkeep.worker.internal.placing.Residents;
import dev.meshkeep.worker.internal.placing.Riders;
import dev.meshkeep.worker.internal.roster.Roster;
import dev.meshkeep.worker.internal.saving.Builds;
import dev.meshkeep.worker.internal.saving.Captures;
import dev.meshkeep.worker.internal.saving.Checkpoints;
import dev.meshkeep.worker.internal.saving.Queries;
import dev.meshkeep.worker.internal.saving.Saves;
import dev.meshkeep.worker.internal.saving.Sends;
import dev.meshkeep.worker.internal.watching.Watches;
import dev.meshkeep.worker.internal.watching.Watching;
import dev.meshkeep.worker.link.Link;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/**
 * One admitted incarnation: everything that is thrown away when it is declared dead. It builds its parts, each from those
 * before it, passes the store's replies to them, and gives them their turns. No part knows it.
 */
final class Incarnation {
    final SchemaCatalog catalog;
    final FrameClock clock;
    final Roster roster;
    final ReportTrigger reportTrigger;
    final Outbox outbox;
    final Captures captures;
    final Inbox inbox;
    final Promises promises;
    final Backlog backlog;
    final Saves saves;
    final Checkpoints checkpoints;
    final Queries queries;
    final LeaseTable leaseTable;
    final Strays strays;
    final Placement placement;
    final Releases releases;
    final Arrivals arrivals;
    final Removals removals;
    final AtomicWrites atomicWrites;
    final Groups groups;
    final Departures departures;
    final Parcels parcels;
    final KeyClaims keyClaims;
    final Reservations reservations;
    final JointClaims jointClaims;
    final Sends sends;
    final Asks asks;
    final Reporter reporter;
    private final Callbacks callbacks;
    private final Housekeeping housekeeping;
    private final Watches watches;
    final Watching watching;
    private final Builds builds;
    private final Restores restores;
    private final Residents residents;
    private final Seeds seeds;
    private final Probation probation;
    private final Leases leases;

    private final Evictions evictions;
    private final OperatorEdits operatorEdits;
    private final Mailboxes mailboxes;
    private final OnDemand onDemand;
    private final Courier courier;
    private final Deliveries deliveries;

    Incarnation(AgentContext context, Link link, Directory directory, Member member) {
        AgentSettings settings = context.settings();
        long incarnation = member.getIncarnation();
        ThreadGuard guard = context.guard();
        RemoteGame game = settings.game();
        callbacks = context.callbacks();
        Announcer announcer = context.announcer();
        Counters counters = context.counters();
        PlannerHints hints = context.hints();
        catalog = directory.catalog;
        RandomGenerator random = context.network().random();
        clock = new FrameClock(context.network());
        roster = new Roster();
        reportTrigger = new ReportTrigger();
        outbox = new Outbox(link, context.network(), incarnation, member.getPartitions());
        housekeeping = new Housekeeping(clock, outbox);
        builds = new Builds(settings.registry(), directory, announcer);
        captures = new Captures(member.getMaxStateBytes(), catalog, builds);
        inbox = new Inbox(link, catalog);
        promises = new Promises(clock, outbox, callbacks);
        backlog = new Backlog(
                clock,
                outbox,
                promises,
                link,
                settings.maxBacklogBytes(),
                Duration.ofMillis(member.getTimeoutMs()).toNanos());
        saves = new Saves(clock, reportTrigger, outbox, builds, captures, announcer, counters);
        checkpoints = new Checkpoints(clock, roster, outbox, promises, backlog, saves, settings.timing());
        queries = new Queries(outbox, inbox, promises, directory, catalog);
        watching =
                new Watching(incarnation, roster, outbox, directory, settings.registry(), settings.maxBacklogBytes());
        restores = new Restores(outbox, inbox);
        leaseTable = new LeaseTable(roster);
        strays = new Strays(clock, roster, leaseTable);
        residents = new Residents(
                clock, roster, outbox, saves, checkpoints, restores, leaseTable, strays, watching, announcer, random);
        placement = new Placement(
                roster,
                outbox,
                captures,
                backlog,
                saves,
                checkpoints,
                leaseTable,
                strays,
                residents,
                directory,
                settings.registry());
        releases = new Releases(roster, outbox, saves, strays, residents, game);
        Riders riders = new Riders(roster, inbox, saves, strays, placement, releases, callbacks);
        KeyWaits keyWaits = new KeyWaits(outbox);
        OthersWrites othersWrites = new OthersWrites(incarnation, outbox, inbox, callbacks);
        Wrecks wrecks = new Wrecks(roster, outbox, restores, riders, keyWaits, othersWrites, callbacks);
        removals = new Removals(roster, outbox, captures, saves, leaseTable, residents, releases, riders, wrecks);
        reservations = new Reservations(roster, outbox, promises, keyWaits, callbacks, game);
        sends = new Sends(incarnation, outbox, saves, settings.registry());
        atomicWrites = new AtomicWrites(
                incarnation,
                roster,
                outbox,
                captures,
                saves,
                strays,
                residents,
                placement,
                releases,
                removals,
                reservations,
                sends,
                guard);
        seeds = new Seeds(outbox, inbox, promises, atomicWrites, game);
        Function<Lease, LeasedContainer> newContainer =
                lease -> new LeasedContainer(clock, reportTrigger, guard, announcer, counters, seeds::seedOnce, lease);
        probation = new Probation(incarnation, clock, reportTrigger, leaseTable, link, directory);
        leases = new Leases(
                incarnation,
                roster,
                reportTrigger,
                outbox,
                restores,
                leaseTable,
                strays,
                newContainer,
                probation,
                announcer,
                directory);
        groups = new Groups(roster, reportTrigger, strays, guard, random);
        Handovers handovers =
                new Handovers(roster, outbox, builds, captures, saves, residents, counters, directory, game);
        departures = new Departures(
                incarnation,
                roster,
                outbox,
                inbox,
                backlog,
                leaseTable,
                strays,
                releases,
                riders,
                leases,
                handovers,
                callbacks,
                hints,
                directory);
        Revivals revivals = new Revivals(roster, captures, saves, residents, placement, catalog, settings.registry());
        arrivals = new Arrivals(
                roster,
                outbox,
                captures,
                leaseTable,
                strays,
                releases,
                keyWaits,
                wrecks,
                revivals,
                announcer,
                counters);
        evictions = new Evictions(clock, roster, outbox, backlog, builds, saves, releases, wrecks, directory);
        parcels = new Parcels(clock, roster, inbox, strays, arrivals, evictions, watching, directory);
        keyClaims = new KeyClaims(
                roster, outbox, promises, placement, keyWaits, revivals, arrivals, evictions, reservations);
        jointClaims = new JointClaims(roster, promises, keyClaims, evictions, callbacks);
        asks = new Asks(promises, sends, catalog);
        courier = new Courier(incarnation, outbox, inbox, backlog, sends);
        mailboxes = new Mailboxes(outbox, callbacks, settings.maxBacklogBytes() / 2);
        onDemand = new OnDemand(
                clock, roster, outbox, saves, keyClaims, releases, mailboxes, callbacks, settings.registry());
        HandlerRuns runs = new HandlerRuns(outbox, promises, captures, sends, atomicWrites, callbacks);
        deliveries = new Deliveries(
                roster,
                outbox,
                backlog,
                parcels,
                mailboxes,
                runs,
                new RemoteTurns(game, mailboxes, runs),
                onDemand,
                new OtherHandlers(incarnation, settings.registry(), directory, builds),
                callbacks,
                catalog);
        operatorEdits = new OperatorEdits(
                roster, outbox, backlog, captures, saves, strays, placement, releases, announcer, catalog, game);
        reporter = new Reporter(
                clock,
                roster,
                reportTrigger,
                outbox,
                builds,
                saves,
                checkpoints,
                leaseTable,
                probation,
                leases,
                hints,
                directory,
                settings.tickPeriod());
        for (int partition = 0; partition < outbox.partitions(); partition++)
            outbox.addTo(partition, new Hello(settings.id()));
        watches = context.watches();
        watches.attach(watching);
        if (settings.registry().hasMessages()) onDemand.serve();
        builds.refresh();
    }

    /** Does the next piece of the work that replies have brought, and says whether there was one. */
    boolean runStep() {
        if (inbox.runStep()) return true;
        ReleaseWanted waiting = evictions.takeWaiting();
        if (waiting != null) {
            release(waiting);
            return true;
        }
        Reply next = inbox.takeNext();
        if (next != null) handle(next);
        return next != null;
    }

    void replied(Reply reply) {
        Reply next = inbox.offer(reply);
        if (next != null) handle(next);
    }

    /** The directory has taken in a record with this key. */
    void assigned(String key) {
        if (SchemaCatalog.isKey(key) || key.startsWith(Topics.MEMBER_PREFIX)) {
            builds.invalidate();
        } else if (key.startsWith(Topics.LEASE_PREFIX)) {
            leases.update(key.substring(Topics.LEASE_PREFIX.length()));
        } else if (key.startsWith(Topics.ROLLBACK_PREFIX)) {
            leases.updateOwn();
        }
    }

    /** The work of one poll, after the replies. */
    void work(Budget budget, boolean draining) {
        builds.refresh();
        probation.run().forEach(leases::update);
        parcels.deliverWaiting();
        callbacks.run();
        onDemand.run(draining);
        deliveries.run(budget.forNextStage());
        courier.run();
        departures.run(budget.forNextStage(), draining);
        restores.sendRequests();
        watching.sendRequests();
        outbox.sendIfAwaited();
        housekeeping.run();
        checkpoints.run(budget, strays::reconsiderIfUnbound);
        callbacks.run();
    }

    /** Drops everything unsaved. The containers go first, so that none becomes ready by losing its carriers. */
    void dropEverything() {
        leaseTable.all().forEach(LeasedContainer::endLease);
        List.copyOf(roster.all()).forEach(entity -> residents.leave(entity, Departure.Kind.DECLARED_DEAD));
        leases.dropAll();
        watches.detach();
    }

    Health health() {
        return new Health(
                true,
                backlog.isCutOff(),
                backlog.hasRoom(),
                Duration.ofNanos(checkpoints.oldestUnsavedNanos()),
                Duration.ofNanos(outbox.verdictLagNanos(clock.nowNanos())),
                outbox.backlogBytes());
    }

    private void handle(Reply reply) {
        Object body = reply.getBody();
        if (body instanceof Ack) {
            outbox.acknowledge(reply.getPartition(), reply.getSequence());
        } else if (body instanceof Mail mail) {
            mailboxes.add(mail);
        } else if (body instanceof Wake wake) {
            onDemand.wake(wake.getKey());
        } else if (body instanceof Answered answered) {
            asks.answered(answered);
        } else if (body instanceof ReturnsWaiting) {
            courier.calledBy(reply.getPartition());
        } else if (body instanceof Page page) {
            restores.paged(reply.getPartition(), reply.getSequence(), page, arrivals::granted);
        } else if (body instanceof Delivery delivery) {
            parcels.add(delivery);
        } else if (body instanceof Grant grant) {
            arrivals.granted(grant);
            seeds.found(grant.getKey());
        } else if (body instanceof Reserved reserved) {
            keyClaims.reserved(reserved, reply.getSequence());
            seeds.reserved(reserved);
            reservations.reserved(reserved, reply.getSequence());
        } else if (body instanceof Contested contested) {
            onDemand.contested(contested.getHeld().getKey());
            keyClaims.contested(contested);
        } else if (body instanceof ClaimAgain again) {
            restores.claimAgain(reply.getPartition(), again.getPlaces());
        } else if (body instanceof ReleaseWanted wanted) {
            release(wanted);
        } else if (body instanceof PatchWanted wanted) {
            operatorEdits.apply(wanted);
        } else if (!watching.accept(reply)) {
            inbox.answer(reply);
        }
    }

    private void release(ReleaseWanted wanted) {
        if (!parcels.remember(wanted) && !jointClaims.defer(wanted)) evictions.releaseOnRequest(wanted);
    }
}
