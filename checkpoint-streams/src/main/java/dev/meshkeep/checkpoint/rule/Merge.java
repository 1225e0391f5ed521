package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.schemas.Entities;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.state.StateException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;

/** Carries an operator's change over to a record that has moved on since it was read. */
final class Merge {
    private static final Set<String> MERGED_APART = Set.of("location", "motion", "state");

    private Merge() {}

    /** What differs between base and edited is as in edited, and the rest as in stored. */
    static Entity of(Entity base, Entity edited, Entity stored) {
        Entity merged = Entities.copy(stored);
        for (org.apache.avro.Schema.Field field : Entity.getClassSchema().getFields()) {
            int at = field.pos();
            if (!MERGED_APART.contains(field.name()) && !base.get(at).equals(edited.get(at)))
                merged.put(at, edited.get(at));
        }
        // A pose means something only in its own place.
        if (!base.getLocation().equals(edited.getLocation())
                || !base.getMotion().equals(edited.getMotion())) {
            merged.setLocation(edited.getLocation());
            merged.setMotion(edited.getMotion());
        }
        if (!base.getState().equals(edited.getState())) merged.setState(stateOf(base, edited, stored));
        return merged;
    }

    private static ByteBuffer stateOf(Entity base, Entity edited, Entity stored) {
        try {
            Map<String, byte[]> before = entriesOf(base);
            Map<String, byte[]> after = entriesOf(edited);
            Map<String, byte[]> merged = entriesOf(stored);
            merged.keySet().removeIf(name -> before.containsKey(name) && !after.containsKey(name));
            after.forEach((name, value) -> {
                if (!Arrays.equals(before.get(name), value)) merged.put(name, value);
            });
            return ByteBuffer.wrap(StateBlob.of(merged));
        } catch (StateException notEntries) {
            return edited.getState();
        }
    }

    private static Map<String, byte[]> entriesOf(Entity entity) {
        return StateBlob.parse(StateBlob.bytesOf(entity.getState()));
    }
}
