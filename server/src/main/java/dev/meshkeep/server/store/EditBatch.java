package dev.meshkeep.server.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.request.Quarantine;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Refusal;
import dev.meshkeep.schemas.event.Refused;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** The edits of one HTTP request. They go to the log as they come, so a request of any size needs little memory. */
final class EditBatch {
    private static final int EDITS_PER_SEND = 2_000;
    private static final int BYTES_PER_SEND = 4 << 20;

    private final Requester requester;
    private final int maxStateBytes;
    private final RefusalLog log;
    private final List<Refused> refused = new ArrayList<>();
    private final List<Map.Entry<String, Edit>> unsent = new ArrayList<>();
    private final List<CompletableFuture<Long>> quarantined = new ArrayList<>();
    private CompletableFuture<List<Refused>> inFlight = CompletableFuture.completedFuture(List.of());
    private Map<String, Long> epochsInFlight = Map.of();
    private long unsentBytes;

    EditBatch(Requester requester, int maxStateBytes, RefusalLog log) {
        this.log = log;
        this.requester = requester;
        this.maxStateBytes = maxStateBytes;
    }

    void add(String key, Edit edit) {
        unsent.add(Map.entry(key, edit));
        if (edit.getEntity() != null) unsentBytes += edit.getEntity().getState().remaining();
        if (unsent.size() >= EDITS_PER_SEND || unsentBytes >= BYTES_PER_SEND) send();
    }

    void refuse(String key, String cause) {
        note(
                "write",
                new Refused(key.substring(0, Math.min(key.length(), Limits.MAX_TEXT_BYTES)), Refusal.INVALID, cause));
    }

    /** Refuses a record that cannot be stored, and keeps it in quarantine, since its sender will not send it again. */
    void quarantine(String source, int index, JsonNode record, String cause) {
        String key = record.path("key").asText("");
        refuse(key, cause);
        quarantined.add(requester.quarantine(Quarantine.entry(
                source, 0, index, cause, key.getBytes(UTF_8), record.toString().getBytes(UTF_8), maxStateBytes)));
    }

    /** Waits for every verdict, and gives the refusals. */
    List<Refused> finish() {
        send();
        collect(inFlight, epochsInFlight);
        quarantined.forEach(UnavailableException::await);
        return refused;
    }

    private void send() {
        CompletableFuture<List<Refused>> earlier = inFlight;
        Map<String, Long> earlierEpochs = epochsInFlight;
        inFlight = requester.edit(List.copyOf(unsent));
        epochsInFlight = unsent.stream()
                .filter(edit -> edit.getValue().getEntity() != null)
                .collect(Collectors.toMap(
                        Map.Entry::getKey, edit -> edit.getValue().getEpoch(), Math::min));
        unsent.clear();
        unsentBytes = 0;
        collect(earlier, earlierEpochs);
    }

    private void collect(CompletableFuture<List<Refused>> verdicts, Map<String, Long> epochs) {
        for (Refused one : UnavailableException.await(verdicts)) {
            Long epoch = epochs.get(one.getKey());
            note(epoch == null ? "delete" : "save at epoch " + epoch, one);
        }
    }

    private void note(String write, Refused one) {
        refused.add(one);
        log.add(write, one, System.nanoTime());
    }
}
