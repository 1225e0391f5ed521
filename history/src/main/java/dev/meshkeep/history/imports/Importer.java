package dev.meshkeep.history.imports;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.history.replay.Row;
import dev.meshkeep.history.replay.World;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Refusal;
import dev.meshkeep.schemas.event.Refused;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stores imported entities, with the version, time and saver that they had. Nobody holds them. */
public final class Importer {
    private static final int MAX_NAMED = 20;
    private static final int EDITS_PER_SEND = 4_000;
    private static final int BYTES_PER_SEND = 4 << 20;
    private static final int SENDS_IN_FLIGHT = 3;

    /** What becomes of an entity that is both in the world and in the import. */
    public enum Existing {
        /** The stored one stays. New ones keep their epochs. */
        KEEP,
        /** The imported one takes its place, as its next version, even if it is alive. */
        REPLACE
    }

    /**
     * What an import did.
     *
     * @param kept entities that were stored already, and stay
     * @param leftOut messages that the kept entities may have handled since
     * @param causes why the first few of the refused ones were
     */
    public record Outcome(long stored, long kept, long leftOut, long refused, List<String> causes) {
        public static final Outcome NOTHING = new Outcome(0, 0, 0, 0, List.of());

        public Outcome plus(Outcome other) {
            return new Outcome(
                    stored + other.stored,
                    kept + other.kept,
                    leftOut + other.leftOut,
                    refused + other.refused,
                    Stream.concat(causes.stream(), other.causes.stream())
                            .limit(MAX_NAMED)
                            .toList());
        }
    }

    private record Sent(int edits, CompletableFuture<List<Refused>> refusals) {}

    private final Requester requester;
    private final Deque<Sent> inFlight = new ArrayDeque<>();
    private List<Map.Entry<String, Edit>> unsent = new ArrayList<>();
    private long unsentBytes;
    private Outcome outcome = Outcome.NOTHING;

    private final Existing existing;
    private final @Nullable PlayedOn playedOn;
    private boolean atMessages;

    private Importer(Existing existing, boolean isEmpty, Requester requester) {
        this.requester = requester;
        this.existing = existing;
        playedOn = isEmpty || existing == Existing.REPLACE ? null : new PlayedOn(requester);
    }

    /**
     * Writes a world of any size that passed {@link ImportCheck}, and returns once it is stored.
     *
     * @param world with its messages after all its entities
     * @param isEmpty whether the mesh has no entities yet
     */
    public static Outcome write(World world, Existing existing, boolean isEmpty, Requester requester) {
        Importer importer = new Importer(existing, isEmpty, requester);
        world.forEach(importer::take);
        importer.send(0);
        return importer.outcome;
    }

    private void take(Row row) {
        // A timer that is due needs its recipient, and a message on its way back its sender.
        if (row.isMessage() && !atMessages) send(0);
        if (atMessages && !row.isMessage())
            throw new IllegalArgumentException("the entity %s comes after a message".formatted(row.key()));
        atMessages = row.isMessage();
        if (playedOn != null && !atMessages)
            playedOn.sent(row.key(), row.record().getVersion());
        if (playedOn != null && atMessages && playedOn.mayHaveEnded(MessageRecords.messageOf(row.entity()))) {
            outcome = outcome.plus(new Outcome(0, 0, 1, 0, List.of()));
        } else {
            add(row.key(), editOf(row.record(), existing));
        }
    }

    private void add(String key, Edit edit) {
        unsent.add(Map.entry(key, edit));
        unsentBytes += edit.getEntity().getState().remaining();
        if (unsent.size() >= EDITS_PER_SEND || unsentBytes >= BYTES_PER_SEND) send(SENDS_IN_FLIGHT);
    }

    private void send(int leaveInFlight) {
        inFlight.add(new Sent(unsent.size(), requester.edit(unsent)));
        unsent = new ArrayList<>();
        unsentBytes = 0;
        while (inFlight.size() > leaveInFlight) {
            Sent oldest = inFlight.remove();
            List<Refused> refusals = UnavailableException.await(oldest.refusals());
            if (playedOn != null) refusals.forEach(refused -> playedOn.kept(refused.getKey()));
            List<String> causes = refusals.stream()
                    .filter(refused -> refused.getCause() != Refusal.VERSION_CONFLICT)
                    .map(refused -> refused.getKey() + ": " + refused.getDetail())
                    .toList();
            outcome = outcome.plus(new Outcome(
                    oldest.edits() - refusals.size(), refusals.size() - causes.size(), 0, causes.size(), causes));
        }
    }

    /** The request that imports one record. */
    public static Edit editOf(EntityRecord r, Existing existing) {
        Edit.Builder edit = Edit.newBuilder()
                .setEntity(r.getEntity())
                .setSavedBy(r.getSavedBy())
                .setReason("import");
        if (existing == Existing.REPLACE) return edit.setForce(true).build();
        return edit.setEpoch(r.getEpoch())
                .setExpectedVersion(0)
                .setVersion(r.getVersion())
                .setSavedAt(r.getSavedAt())
                .build();
    }
}
