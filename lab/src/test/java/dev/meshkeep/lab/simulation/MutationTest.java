package dev.meshkeep.lab.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Shows that the simulation can fail: without any one safety mechanism, some seed breaks a guarantee. {@code -Dmutant=PATTERN}
 * tries only some, and {@code -Dseeds=N} gives up sooner.
 */
class MutationTest {
    static List<Mutant> mechanisms() {
        return List.of(
                without("refusing a fenced sender", "checkpoint.rule.Senders", "row.getFrozen() || row.getFenced()"),
                new Mutant("refusing a frozen sender", "checkpoint.rule.Senders", "row.getFrozen() || row", "row"),
                without(
                        "passing over a part that was applied",
                        "checkpoint.rule.Senders",
                        "sequence <= row.getLastTransactional()"),
                without(
                        "a resumed bulk edit leaving alone what is in play",
                        "history.editing.BulkEdit",
                        "stored.getHolder() != 0"),
                without("finishing a dead worker's intents", "checkpoint.rule.Rule", "finish(finish, nowMs);"),
                without(
                        "dropping an incomplete intent",
                        "checkpoint.rule.Rule",
                        "intents.dropIncomplete(freeze.getIncarnation());"),
                new Mutant(
                        "a part creating its record",
                        "checkpoint.rule.HolderWrites",
                        "stored != null && !stored.deleted()) return body;",
                        "stored == null || !stored.deleted()) return stored == null ? null : body;"),
                new Mutant("freezing the home last", "checkpoint.request.Fencing", "partition != home()", "true"),
                new Mutant(
                        "one home for all intents",
                        "worker.internal.log.Outbox",
                        "atomic, home(),",
                        "atomic, (int) (sequence % lanes.size()),"),
                new Mutant(
                        "keeping an intent until it is acknowledged",
                        "worker.internal.log.Housekeeping",
                        "outbox.acknowledgedThrough()",
                        "outbox.lastAtomicSequence()"),
                without(
                        "an atomic answer to an edit",
                        "worker.internal.ownership.OperatorEdits",
                        "outbox.makeAtomic();"),
                new Mutant(
                        "the atomic place of a carrier",
                        "worker.internal.placing.Placement",
                        "entity.isAboard() || entity.definition.isCarrier()",
                        "entity.isAboard()"),
                new Mutant(
                        "a wreck waiting for others' batches",
                        "worker.internal.ownership.Wrecks",
                        "(!mayBeLast)",
                        "(false)"),
                new Mutant(
                        "a tool waiting for open intents",
                        "checkpoint.request.EarlierWrites",
                        "earlier.isEmpty()",
                        "true"),
                new Mutant(
                        "dropping a repeated reply",
                        "worker.internal.Membership",
                        "turn != ReplyOrder.Turn.REPEAT",
                        "true"),
                without(
                        "telling watchers of a pose",
                        "checkpoint.rule.Ownership",
                        "watchers.moved(key, header, pose.getEntity().getMotion());"),
                without(
                        "telling the watchers of the place that was left",
                        "checkpoint.rule.Watchers",
                        "!old.place().equals(header.place())"),
                without(
                        "telling a watcher of its lapse",
                        "checkpoint.rule.Watchers",
                        "replies.tell(watcher, new WatchLapsed());"),
                without(
                        "keeping a watch in the ledger",
                        "checkpoint.rule.Watchers",
                        "ledger.putRow(targetsOf(watcher) + target, WATCHED);"),
                without(
                        "showing an entity until its parcel is complete",
                        "worker.internal.watching.Watching",
                        "incoming.contains(key)"),
                without(
                        "hiding an entity as it arrives",
                        "worker.internal.placing.Residents",
                        "watching.arrived(entity.key);"),
                without("noticing a lost reply", "worker.internal.Membership", "turn == ReplyOrder.Turn.AFTER_GAP"),
                without(
                        "asking for a reply when idle",
                        "worker.internal.log.Housekeeping",
                        "nowNanos - pingedNanos >= PING_NANOS"),
                new Mutant(
                        MessageMutants.PREFIX + "asking for a reply past what waits for an ack",
                        "worker.internal.log.Outbox",
                        "guards.heldBytes() == 0",
                        "true"),
                without(
                        "keeping the settings in the ledger",
                        "checkpoint.rule.Settings",
                        "ledger.putRow(ROW, new ControlRow(current));"),
                without(
                        "calling claimants back after a fence",
                        "checkpoint.rule.Rule",
                        "places.afterFence(fence.getIncarnation());"),
                without(
                        "dropping the waits of a fenced worker",
                        "checkpoint.rule.Rule",
                        "ownership.afterFence(fence.getIncarnation(), nowMs);"),
                new Mutant(
                        "a new epoch with each grant",
                        "checkpoint.rule.Versions",
                        "old.getEpoch() + 1",
                        "old.getEpoch()"),
                new Mutant(
                        "the epoch of a tombstone",
                        "checkpoint.rule.Tombstones",
                        "tombstone == null ? 0 : tombstone.epoch()",
                        "0"),
                new Mutant(
                        "leaving a held record alone",
                        "checkpoint.rule.PlaceClaims",
                        "senders.isAlive(header.holder())",
                        "header.holder() == claimant"),
                without(
                        "refusing a lower lease epoch",
                        "checkpoint.rule.PlaceClaims",
                        "latest.getEpoch() > place.getEpoch()"),
                new Mutant(
                        "offering a record that lost its holder",
                        "checkpoint.rule.Ownership",
                        "nowMs)) places.announce(header);",
                        "nowMs)) {}"),
                new Mutant(
                        "asking each new holder to release",
                        "checkpoint.rule.Ownership",
                        "header.holder())) contest(key, header, 0);",
                        "header.holder())) {}"),
                new Mutant(
                        "reserving an absent key",
                        "checkpoint.rule.Ownership",
                        "return queues.isReserved(key);",
                        "return false;"),
                without(
                        "noticing that a handover's target is fenced",
                        "checkpoint.rule.HolderWrites",
                        "!senders.isAlive(handOver.getTarget())"),
                new Mutant(
                        "taking time from the log",
                        "checkpoint.rule.Rule",
                        "row.getWorker(), nowMs)",
                        "row.getWorker(), nowMs + System.nanoTime() % 999)"),
                new Mutant(
                        "acknowledging only on the verdict",
                        "worker.internal.log.Outbox",
                        "await(touched, action);",
                        "action.run();"),
                without(
                        "the intent of an atomic save",
                        "worker.internal.ownership.AtomicWrites",
                        "outbox.makeAtomic();"),
                without(
                        "the intent of a group's handover",
                        "worker.internal.ownership.Handovers",
                        "outbox.makeAtomic();"),
                without("the intent of boarding", "worker.internal.placing.Placement", "outbox.makeAtomic();"),
                without(
                        "claiming a carrier's cargo",
                        "worker.internal.placing.Residents",
                        "restores.claim(Places.carrier(entity.key), entity.epoch, false, records -> cargoSettled(entity));"),
                without(
                        "claiming on every new lease epoch",
                        "worker.internal.containers.Leases",
                        "lease.getEpoch() != held.epoch"),
                without("the limit on the backlog", "worker.internal.log.Backlog", "!hasRoom()"),
                new Mutant(
                        "releases waiting for room in the backlog",
                        "worker.internal.ownership.Evictions",
                        "if (!backlog.hasRoomForReleases())",
                        "if (false)"),
                new Mutant(
                        "waiting for every partition",
                        "worker.internal.containers.Restores",
                        "wanted.unfinished.clear(partition);",
                        "wanted.unfinished.clear();"),
                new Mutant(
                        "remembering a release request",
                        "worker.internal.ownership.Parcels",
                        "wantedMeanwhile.put(wanted.getKey(), wanted);",
                        ";"),
                without(
                        "keeping replies that come before admission",
                        "worker.internal.Membership",
                        "aheadOfAdmission.add(replied.reply());"),
                without(
                        "accounting for a destroyed carrier's cargo",
                        "worker.internal.ownership.Wrecks",
                        "records > 0"),
                new Mutant(
                        "telling a release from an unload",
                        "worker.internal.placing.Releases",
                        "captureOrLastGood(entity), 0, why)",
                        "captureOrLastGood(entity), entity.epoch, why)"),
                without(
                        "returning an unused reservation",
                        "worker.internal.ownership.KeyWaits",
                        "outbox.add(key, new CancelClaimKey());"),
                new Mutant(
                        "a successor repeating unfinished fences",
                        "orchestrator.mesh.Membership",
                        "table.dying.forEach(",
                        "java.util.List.<IncarnationState>of().forEach("),
                without(
                        "the holder comparing what an editor saw",
                        "worker.internal.ownership.OperatorEdits",
                        "!Patches.fits(patch, present, catalog)"),
                without(
                        "comparing what an editor saw of a stored entity",
                        "history.editing.Editor",
                        "!Patches.fits(patch, stored, catalog)"),
                without(
                        "answering an editor whose holder died",
                        "checkpoint.rule.Rule",
                        "patches.afterFence(fence.getIncarnation());"),
                new Mutant(
                        "judging a forced delete after the last save",
                        "checkpoint.rule.Ownership",
                        "judgeWhatWasSeen(key, header, next)",
                        "null"),
                new Mutant(
                        "a tool's wreck before a carrier's delete",
                        "history.editing.Editor",
                        "cargo.isEmpty() ? null : wreck",
                        "null"),
                new Mutant(
                        "a release offering the record again",
                        "checkpoint.rule.Ownership",
                        "if (old != null && !afresh &&",
                        "if (old != null) next.setUnloadedUnder(old.unloadedUnder()); if (old != null && !afresh &&"),
                new Mutant(
                        "an import keeping what is stored", "history.imports.Importer", ".setExpectedVersion(0)", ""),
                new Mutant(
                        "waiting for holders before a rollback",
                        "checkpoint.rule.RollbackRule",
                        "!ownership.askToStop(key)",
                        "true"),
                without("keeping a paused record from its container", "checkpoint.rule.PlaceClaims", "pauses.has(key)"),
                without(
                        "keeping a paused record from logins",
                        "checkpoint.rule.Ownership",
                        "if (pauses.has(key)) return true;"),
                new Mutant(
                        "refusing a rollback with partners outside",
                        "history.rollback.Plan",
                        "policy == PartnerPolicy.IGNORE",
                        "true"),
                new Mutant(
                        "following trades through what is gone",
                        "history.rollback.Partners",
                        "!isPartner || followsPartners",
                        "isPartner && followsPartners"),
                new Mutant(
                        "the trades that an earlier rollback undid",
                        "history.rollback.FinishedRollback",
                        "Math.min(sinceMs, other.toMs)",
                        "sinceMs"),
                new Mutant(
                        "a successor applying what was committed",
                        "history.rollback.Rollback",
                        "state.getDecidedBy()",
                        "self"),
                without(
                        "sending nothing before its intent has landed",
                        "worker.link.SendOrder",
                        "intentOnItsWay = true;"),
                new Mutant(
                        "putting a trade back whatever it throws",
                        "worker.internal.ownership.AtomicWrites",
                        "catch (Throwable e)",
                        "catch (RuntimeException e)"),
                without(
                        "dropping a member that cannot be put back",
                        "worker.internal.ownership.AtomicWrites",
                        "spoilt.keySet().forEach(entity -> releases.dropUnsaved(entity, 0));"),
                new Mutant(
                        "catching whatever a callback throws",
                        "worker.internal.game.Callbacks",
                        "catch (Throwable thrown)",
                        "catch (RuntimeException thrown)"),
                without(
                        "keeping an entity from a build that cannot read it",
                        "worker.internal.ownership.Handovers",
                        "obstacle.isPresent()"),
                without(
                        "showing a claimant the form that it would get",
                        "worker.internal.ownership.Evictions",
                        "showIfUnreadable(entity, wanted.getClaimant());"),
                without("waiting for the schema of a state", "worker.internal.log.Inbox", "handled >= caughtUpFor"),
                new Mutant(
                        "waiting for two heartbeats after a cut lifeline",
                        "orchestrator.mesh.Lifelines",
                        "SILENCE_NANOS = 500_000_000",
                        "SILENCE_NANOS = 0"),
                without("parking a container that ends workers", "orchestrator.mesh.Parking", "onTrial.size() == 1"));
    }

    static Stream<Mutant> chosen() {
        Pattern wanted = Pattern.compile(System.getProperty("mutant", ""));
        return Stream.of(mechanisms().stream(), MessageMutants.all(), SidecarMutants.all())
                .flatMap(mutants -> mutants)
                .filter(mutant -> wanted.matcher(mutant.mechanism()).find());
    }

    /** The seed that caught it before, which only saves time. The file has lines as this test prints them. */
    private static LongStream likelySeeds(Mutant mutant) throws IOException {
        String start = "Without %s: seed ".formatted(mutant);
        return Files.readAllLines(Path.of("src/test/resources/likely-seeds.txt")).stream()
                .filter(line -> line.startsWith(start))
                .mapToLong(line -> Long.parseLong(line.substring(start.length())));
    }

    /** Drops a statement, or makes a condition false. */
    static Mutant without(String mechanism, String className, String piece) {
        return new Mutant(mechanism, className, piece, piece.endsWith(";") ? ";" : "false");
    }

    @ParameterizedTest
    @MethodSource("chosen")
    void aGuaranteeBreaksWithout(Mutant mutant, @TempDir Path folder) throws Exception {
        LongStream seeds = LongStream.iterate(0, seed -> seed + 1)
                .filter(seed -> World.hasMessages(seed) || !mutant.mechanism().startsWith(MessageMutants.PREFIX))
                .limit(Long.getLong("seeds", 2_000));
        Optional<String> violation = mutant.firstViolation(folder, LongStream.concat(likelySeeds(mutant), seeds));

        assertThat(violation)
                .hasValueSatisfying(found -> assertThat(Guarantee.values())
                        .as(found)
                        .anyMatch(guarantee -> found.contains(guarantee + ":")));
        System.out.printf("Without %s: %.160s%n", mutant, violation.orElseThrow());
    }
}
