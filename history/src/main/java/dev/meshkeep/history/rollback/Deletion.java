package dev.meshkeep.history.rollback;

import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.history.replay.Past;
import dev.meshkeep.history.replay.World;
import dev.meshkeep.history.versions.History;
import dev.meshkeep.schemas.entity.Entities;
import dev.meshkeep.schemas.event.EntityRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the last moment at which a deleted entity was whole, with its cargo still aboard. */
public final class Deletion {
    /** A delete touches the entity and its cargo within this time of each other. */
    private static final long SPAN_MS = 60_000;

    private Deletion() {}

    /** Asks the stores in turn, so the most exact one goes first. */
    public static long momentBefore(String key, List<? extends Past> pasts) {
        for (Past past : pasts) {
            Version first = firstOfLastDelete(key, past);
            if (first != null && first.loggedAt() > past.keptSince()) return momentBefore(key, first, past);
        }
        throw new IllegalArgumentException("no delete of %s is kept".formatted(key));
    }

    /** The delete itself, or the wreck that it began with. */
    private static @Nullable Version firstOfLastDelete(String key, Past past) {
        Version first = null;
        for (Version version : past.versionsOf(key, Long.MAX_VALUE, History.MAX_VERSIONS)) {
            if (version.isDeleted() || version.record().getEntity().getWreck()) {
                first = version;
            } else if (first != null) {
                break;
            }
        }
        return first;
    }

    /** Cargo lies on other partitions, which may have stored it as set down before this one stored the delete. */
    private static long momentBefore(String key, Version first, Past past) {
        long beganMs = first.loggedAt();
        long earliestMs = first.record().getSavedAt() - SPAN_MS;
        List<Map.Entry<Long, String>> setDown = new ArrayList<>();
        try (World world = past.at(beganMs)) {
            world.forEach(row -> {
                EntityRecord record = row.record();
                if (record.getReason().equals(Entities.SET_DOWN) && record.getSavedAt() >= earliestMs)
                    setDown.add(Map.entry(record.getSavedAt(), row.key()));
            });
        }
        setDown.sort(Map.Entry.comparingByKey());
        for (Map.Entry<Long, String> rider : setDown) {
            if (rider.getKey() >= beganMs) break;
            List<Version> last = past.versionsOf(rider.getValue(), first.loggedAt(), 2);
            if (last.size() == 2
                    && last.get(1)
                            .record()
                            .getEntity()
                            .getLocation()
                            .getCarrier()
                            .equals(key)) {
                beganMs = Math.min(beganMs, last.get(0).loggedAt());
            }
        }
        return beganMs - 1;
    }
}
