package dev.meshkeep.history.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.log.FormerPlace;
import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.PoseRecords;
import dev.meshkeep.schemas.entity.MessageRecords;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The keys that have had a version since a cut through the log, and where each was at the cut. */
final class ChangedKeys {
    private static final int ONLY_MOVED = 0;
    private static final int EXISTED = 1;
    private static final int WAS_ABSENT = 2;

    private final Values values;
    private final String container;
    private final KeyTable states = new KeyTable();
    /** Only of those that were in the one container, or aboard something. */
    private final Map<String, String> places = new HashMap<>();

    private final Set<String> messages = new HashSet<>();
    private boolean isComplete = true;

    /** @param container the place whose entities will be asked for, beside the insides of carriers */
    ChangedKeys(Values values, String container) {
        this.values = values;
        this.container = container;
    }

    /** Takes the records after the cut, those of a key in order. */
    void see(ConsumerRecord<byte[], byte[]> logged) {
        if (!PoseRecords.isKey(logged.key())) {
            if (states.get(logged.key()) <= ONLY_MOVED) beginAt(logged);
        } else if (logged.value() != null) {
            byte[] key = PoseRecords.entityOf(new String(logged.key(), UTF_8)).getBytes(UTF_8);
            if (states.get(key) == KeyTable.ABSENT) states.put(key, ONLY_MOVED, false);
        }
    }

    /** Takes a whole record as the first of its key after the cut. Nothing that exists is removed without a last version. */
    void beginAt(ConsumerRecord<byte[], byte[]> logged) {
        byte[] value = logged.value();
        FormerPlace was = value == null ? FormerPlace.NONE : FormerPlace.of(logged);
        if (was == null) {
            isComplete = false;
            return;
        }
        String place = Objects.requireNonNullElseGet(
                was.place(), () -> Places.of(values.locationOf(value, values.kindOf(value))));
        boolean existed = !was.equals(FormerPlace.NONE);
        states.put(logged.key(), existed ? EXISTED : WAS_ABSENT, false);

        String key = new String(logged.key(), UTF_8);
        if (MessageRecords.isKey(key)) {
            if (existed) messages.add(key);
            else messages.remove(key);
        } else if (place.equals(container) || Places.isCarrier(place)) {
            places.put(key, place);
        } else {
            places.remove(key);
        }
    }

    /** False if a record did not say where its entity was. */
    boolean isComplete() {
        return isComplete;
    }

    boolean has(String key) {
        return stateOf(key) != KeyTable.ABSENT;
    }

    /** Whether it has changed, and had a record at the cut. */
    boolean existed(String key) {
        long state = stateOf(key);
        return state == ONLY_MOVED || state == EXISTED;
    }

    /** If so, only {@link #keysIn} knows where it was. */
    boolean mayHaveLeft(String key) {
        return stateOf(key) > ONLY_MOVED;
    }

    Stream<String> keysIn(Set<String> wanted) {
        return places.entrySet().stream()
                .filter(place -> wanted.contains(place.getValue()))
                .map(Map.Entry::getKey);
    }

    /** The changed messages that some entities had at the cut. */
    Stream<String> messagesOf(Set<String> recipients) {
        return messages.stream().filter(key -> recipients.contains(MessageRecords.recipientOf(key)));
    }

    private long stateOf(String key) {
        return states.get(key.getBytes(UTF_8));
    }
}
