package dev.meshkeep.history.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.history.replay.KeyTable;
import dev.meshkeep.history.replay.Row;
import dev.meshkeep.history.replay.World;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.StoredMessage;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/** Goes through a whole world, and refuses it if any entity could not be stored as it is. */
public final class ImportCheck {
    private ImportCheck() {}

    /**
     * Returns the number of entities and messages.
     *
     * @param name what to call the source
     * @throws IllegalArgumentException with the position and field at fault
     */
    public static long check(World world, String name, int maxStateBytes, LongConsumer progress) {
        KeyTable seen = new KeyTable();
        AtomicLong count = new AtomicLong();
        world.forEach(row -> {
            try {
                check(row, maxStateBytes);
                long earlier = seen.put(row.key().getBytes(UTF_8), count.incrementAndGet(), false);
                if (earlier != KeyTable.ABSENT) {
                    throw new IllegalArgumentException(
                            "the key %s is also that of record %d".formatted(row.key(), earlier));
                }
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("%s, %s: %s".formatted(name, world.position(), e.getMessage()), e);
            }
            progress.accept(count.get());
        });
        return count.get();
    }

    private static void checkMessage(Row row) {
        StoredMessage stored = MessageRecords.messageOf(row.entity());
        Limits.checkMessage(stored.getMessage());
        if (!MessageRecords.keyOf(stored).equals(row.key()))
            throw new IllegalArgumentException("the key is not that of its message");
    }

    private static void check(Row row, int maxStateBytes) {
        EntityRecord record = row.record();
        if (row.isMessage()) {
            checkMessage(row);
        } else {
            Limits.checkKey("key", row.key());
            Limits.checkEntity(row.entity(), maxStateBytes);
        }
        Limits.checkUint32("epoch", record.getEpoch());
        Limits.checkText("name of the saver", record.getSavedBy());
        Limits.checkText("reason", record.getReason());
        if (record.getVersion() < 0 || record.getVersion() > Long.MAX_VALUE / 2) {
            throw new IllegalArgumentException("the version %d is out of range".formatted(record.getVersion()));
        }
        if (record.getSavedAt() < 0) {
            throw new IllegalArgumentException("the time of the save, %d, is negative".formatted(record.getSavedAt()));
        }
        if (row.entity().getLocation().getCarrier().equals(row.key())) {
            throw new IllegalArgumentException("the carrier key is the entity's own");
        }
    }
}
