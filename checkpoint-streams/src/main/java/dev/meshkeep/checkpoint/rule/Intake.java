package dev.meshkeep.checkpoint.rule;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.schemas.AtomicParts;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Amend;
import dev.meshkeep.schemas.event.AnswerPatch;
import dev.meshkeep.schemas.event.ApplyRollback;
import dev.meshkeep.schemas.event.Barrier;
import dev.meshkeep.schemas.event.Census;
import dev.meshkeep.schemas.event.Claim;
import dev.meshkeep.schemas.event.Clear;
import dev.meshkeep.schemas.event.DecideRollback;
import dev.meshkeep.schemas.event.Delete;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Edits;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Fence;
import dev.meshkeep.schemas.event.Finish;
import dev.meshkeep.schemas.event.Freeze;
import dev.meshkeep.schemas.event.HandOver;
import dev.meshkeep.schemas.event.Handled;
import dev.meshkeep.schemas.event.Hello;
import dev.meshkeep.schemas.event.Intent;
import dev.meshkeep.schemas.event.IntentsDone;
import dev.meshkeep.schemas.event.LeadRollback;
import dev.meshkeep.schemas.event.ListIntents;
import dev.meshkeep.schemas.event.Part;
import dev.meshkeep.schemas.event.Patch;
import dev.meshkeep.schemas.event.Pause;
import dev.meshkeep.schemas.event.Ping;
import dev.meshkeep.schemas.event.Release;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.event.Resume;
import dev.meshkeep.schemas.event.RuleSettings;
import dev.meshkeep.schemas.event.Save;
import dev.meshkeep.schemas.event.Saves;
import dev.meshkeep.schemas.event.SightingsRead;
import dev.meshkeep.schemas.event.StartWatch;
import dev.meshkeep.schemas.event.StopWatch;
import dev.meshkeep.schemas.event.Transaction;
import dev.meshkeep.schemas.event.TransactionMember;
import dev.meshkeep.schemas.event.Unclaim;
import dev.meshkeep.schemas.event.Writes;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps from the rule what it could not store, or would store twice. Any producer can write to the topic. */
record Intake(int partition, int partitions, int maxStateBytes) {
    /** The topic bounds the parts of an atomic batch. A limit that has just been lowered must not refuse some of them. */
    private Intake forParts() {
        return new Intake(partition, partitions, Integer.MAX_VALUE);
    }

    /**
     * Checks a decoded request and returns its key.
     *
     * @throws IllegalArgumentException with the cause, if the request belongs in quarantine
     */
    String keyOf(byte @Nullable [] rawKey, Request request) {
        require(request.getSender() != 0, "the sender is 0");
        Object body = request.getBody();
        require(!(body instanceof Saves || body instanceof Writes || body instanceof Edits), "the pack is empty");
        if (body instanceof Finish finish) {
            Limits.checkText("worker id", finish.getWorker());
            for (Part part : finish.getParts()) {
                require(AtomicParts.standsAlone(part.getBody()), "a part has only a pose");
                keyOf(
                        part.getKey().getBytes(UTF_8),
                        new Request(finish.getIncarnation(), part.getSequence(), false, true, part.getBody()));
            }
            return Topics.PARTITION_KEY;
        }
        if (isForPartition(body)) return Topics.PARTITION_KEY;
        if (rawKey == null) throw new IllegalArgumentException("the key is null");
        String key = new String(rawKey, UTF_8);
        boolean isMessage = MessageRecords.isKey(key);
        if (!isMessage) Limits.checkKey("key", key);
        require(key.indexOf('\uFFFD') < 0 || Arrays.equals(rawKey, key.getBytes(UTF_8)), "the key is not UTF-8");
        int home = Topics.partitionOf(rawKey, partitions);
        if (home != partition) {
            throw new IllegalArgumentException("the key %s belongs on partition %d, not %d; use the murmur2 partitioner"
                    .formatted(key, home, partition));
        }
        if (isMessage) {
            MessageIntake.checkForMessage(key, body);
        } else {
            (request.getTransactional() ? forParts() : this).checkWrite(key, body);
        }
        return key;
    }

    private void checkWrite(String key, Object body) {
        if (body instanceof Save save) {
            require(!(save.getCreates() && save.getPoseOnly()), "a create needs more than a pose");
            check(key, save.getEntity(), save.getReason());
            check(save.getTransaction());
        } else if (body instanceof Delete delete) {
            check(key, null, delete.getReason());
            check(delete.getTransaction());
        } else if (body instanceof HandOver handOver) {
            check(key, handOver.getEntity(), "");
            Limits.checkStateSize(handOver.getParcel().getTravelling().remaining(), maxStateBytes);
        } else if (body instanceof Release release) {
            check(key, release.getEntity(), release.getReason());
        } else if (body instanceof Patch patch) {
            check(key, patch.getSeen(), "");
            check(key, patch.getWanted(), patch.getReason());
            Limits.checkText("name of the saver", patch.getSavedBy());
        } else if (body instanceof AnswerPatch answer) {
            Limits.checkText("name of the saver", answer.getSavedBy());
            checkWrite(key, answer.getOutcome());
        } else if (body instanceof Pause pause && pause.getStaged() != null) {
            checkWrite(key, pause.getStaged());
        } else if (body instanceof Amend amend) {
            require(
                    amend.getEdit().getForce()
                            && amend.getEdit().getEntity() != null
                            && !amend.getEdit().getErase(),
                    "an amendment is a forced edit with an entity");
            check(key, amend.getBase(), "");
            checkWrite(key, amend.getEdit());
        } else if (body instanceof Edit edit) {
            check(key, edit.getEntity(), edit.getReason());
            Limits.checkText("name of the saver", edit.getSavedBy());
            if (edit.getEpoch() != EpochRule.ANY) Limits.checkUint32("epoch", edit.getEpoch());
        } else {
            MessageIntake.check(key, body);
            if (body instanceof Handled handled && handled.getSave() != null) {
                require(AtomicParts.standsAlone(handled.getSave()), "a handler's save has only a pose");
                checkWrite(key, handled.getSave());
            }
            check(MessageIntake.transactionOf(body));
        }
    }

    private void check(String key, @Nullable Entity entity, String reason) {
        Limits.checkText("reason", reason);
        if (entity != null) {
            Limits.checkEntity(entity, maxStateBytes);
            require(!entity.getLocation().getCarrier().equals(key), "the entity rides in itself");
        }
    }

    private static void check(@Nullable Transaction transaction) {
        if (transaction == null) return;
        Limits.checkText("transaction id", transaction.getId());
        int entities = 0;
        for (TransactionMember member : transaction.getMembers()) {
            if (MessageRecords.isKey(member.getKey())) {
                MessageRecords.checkKey(member.getKey());
            } else {
                Limits.checkKey("member's key", member.getKey());
                entities++;
            }
        }
        require(
                entities <= Limits.MAX_TRANSACTION_MEMBERS,
                "the transaction has over " + Limits.MAX_TRANSACTION_MEMBERS + " members");
        require(
                transaction.getMembers().size() - entities <= 2 * Limits.MAX_MESSAGES_PER_SAVE,
                "the transaction has too many messages");
    }

    /** Checks a request that is addressed to the partition, and says whether it is one. */
    private static boolean isForPartition(Object body) {
        if (body instanceof Claim claim) {
            checkPlaces(
                    claim.getPlaces().stream().map(place -> place.getPlace()).toList());
            Limits.checkText("cursor", claim.getAfter());
        } else if (body instanceof Unclaim unclaim) {
            checkPlaces(unclaim.getPlaces());
        } else if (body instanceof StartWatch start) {
            checkTargets(start.getTargets());
            Limits.checkText("cursor", start.getAfter());
        } else if (body instanceof StopWatch stop) {
            checkTargets(stop.getTargets());
        } else if (body instanceof Hello hello) {
            Limits.checkKey("worker id", hello.getWorker());
        } else if (body instanceof Census census) {
            Limits.checkText("scope", census.getScope());
            Limits.checkText("container id", census.getContainer());
            Limits.checkText("cursor", census.getAfter());
        } else if (body instanceof Clear clear) {
            Limits.checkText("cursor", clear.getAfter());
            Limits.checkText("name of the saver", clear.getSavedBy());
        } else if (body instanceof Intent intent) {
            require(!intent.getParts().isEmpty(), "the intent is empty");
        } else if (body instanceof RuleSettings settings) {
            require(
                    settings.getMaxStateBytes() > 0 && settings.getTombstoneLifetimeMs() > 0,
                    "a setting is not positive");
        } else {
            return body instanceof Fence
                    || body instanceof Freeze
                    || body instanceof IntentsDone
                    || body instanceof ListIntents
                    || body instanceof Ping
                    || body instanceof SightingsRead
                    || body instanceof Barrier
                    || body instanceof LeadRollback
                    || body instanceof DecideRollback
                    || body instanceof ApplyRollback
                    || body instanceof Resume
                    || MessageIntake.isForPartition(body);
        }
        return true;
    }

    private static void checkTargets(List<String> targets) {
        require(
                targets.size() <= Limits.MAX_PLACES_PER_CLAIM,
                "the watch names over " + Limits.MAX_PLACES_PER_CLAIM + " targets");
        checkPlaces(targets.stream()
                .map(target -> Places.isEntity(target) ? Places.carrier(target.substring(1)) : target)
                .toList());
    }

    private static void checkPlaces(List<String> places) {
        require(
                places.size() <= Limits.MAX_PLACES_PER_CLAIM,
                "the claim names over " + Limits.MAX_PLACES_PER_CLAIM + " places");
        for (String place : places) {
            require(place.startsWith("c") || place.startsWith("k"), "a place starts with c or k");
            Limits.checkKey("place", place.substring(1));
        }
    }

    static void require(boolean holds, String otherwise) {
        if (!holds) throw new IllegalArgumentException(otherwise);
    }
}
