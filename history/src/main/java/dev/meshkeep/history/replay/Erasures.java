package dev.meshkeep.history.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.log.Hashes;
import dev.meshkeep.checkpoint.log.LogReader;
import dev.meshkeep.checkpoint.log.Notes;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.entity.MessageRecords;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Map;

/**
 * The keys that were erased, and when. Only their hashes are kept. Every store of the past is held against this list,
 * so an erasure takes effect at once, and reaches a store that was away when it returns.
 */
public record Erasures(Map<String, Long> timesByHash) {
    private static final String PREFIX = "erased/";

    public static final Erasures NONE = new Erasures(Map.of());

    public static Erasures read(MeshConfig config) {
        try (LogReader log = new LogReader(config)) {
            return new Erasures(Notes.read(log, config.topics(), PREFIX));
        }
    }

    public static void add(MeshConfig config, String key, long atMs) {
        Notes.write(config, PREFIX + hashOf(key), atMs);
    }

    /** A message shares the fate of its recipient. */
    public static String hashOf(String key) {
        return HexFormat.of()
                .formatHex(Hashes.sha256().digest(MessageRecords.subjectOf(key).getBytes(UTF_8)));
    }

    public boolean cover(Row row, long timeMs) {
        boolean isNote = MessageRecords.isNoteKey(row.key());
        return cover(
                isNote ? MessageRecords.messageOf(row.entity()).getMessage().getTo() : row.key(), timeMs);
    }

    /** Whether what a key had at some time has been erased since. */
    public boolean cover(String key, long timeMs) {
        return timesByHash.getOrDefault(hashOf(key), Long.MIN_VALUE) >= timeMs;
    }

    /** The time of the last erasure, or 0. */
    public long latest() {
        return timesByHash.values().stream().max(Comparator.naturalOrder()).orElse(0L);
    }

    /** A world without the entities that have been erased since its time. */
    public World from(World world) {
        long asOf = world.origin().asOf();
        return latest() < asOf ? world : world.only(row -> !cover(row, asOf));
    }
}
