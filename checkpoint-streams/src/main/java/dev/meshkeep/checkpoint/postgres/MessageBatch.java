package dev.meshkeep.checkpoint.postgres;

import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.StoredMessage;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The part of a {@link Batch} that is messages. They have a table of their own, and share the entities' history. */
final class MessageBatch {
    private static final String UPSERT = """
            insert into message (%s, recipient, sender, message_type, status) %s on conflict (key) do update
            set %s, recipient = excluded.recipient, sender = excluded.sender, message_type = excluded.message_type, status = excluded.status
            where excluded.log_offset > message.log_offset""".formatted(Columns.NAMES, Columns.withTexts(4), Columns.SET_TO_EXCLUDED);

    private final List<Version> versions = new ArrayList<>();
    private final Map<String, Version> stored = new TreeMap<>();
    private final Set<String> gone = new TreeSet<>();

    /** @param version null where the key has expired */
    void add(String key, @Nullable Version version) {
        // A note names its recipient in its body alone, where an erasure would not find it.
        if (version != null && !MessageRecords.isNoteKey(key)) versions.add(version);
        if (version == null || version.isDeleted()) {
            stored.remove(key);
            gone.add(key);
        } else {
            stored.put(key, version);
        }
    }

    void write(Sql sql, HistoryTable history) throws SQLException {
        history.add(sql, versions);
        if (!gone.isEmpty()) sql.update("delete from message where key = any(?)", gone);
        if (stored.isEmpty()) return;
        List<Version> rows = List.copyOf(stored.values());
        List<StoredMessage> messages = rows.stream()
                .map(row -> MessageRecords.messageOf(row.record().getEntity()))
                .toList();
        List<Object> parameters = new ArrayList<>(List.of(Columns.arraysOf(sql, rows)));
        parameters.add(messages.stream().map(one -> one.getMessage().getTo()).toList());
        parameters.add(messages.stream().map(one -> one.getMessage().getFrom()).toList());
        parameters.add(messages.stream().map(one -> one.getMessage().getType()).toList());
        parameters.add(messages.stream().map(one -> one.getState().name()).toList());
        sql.update(UPSERT, parameters.toArray());
    }
}
