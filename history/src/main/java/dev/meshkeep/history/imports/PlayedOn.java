package dev.meshkeep.history.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.request.Procedure;
import dev.meshkeep.checkpoint.request.Procedures;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.history.replay.KeyTable;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.schemas.event.Peek;
import dev.meshkeep.schemas.event.Peeked;
import dev.meshkeep.schemas.event.StoredMessage;
import java.util.List;

/**
 * Tells which imported messages a world that was not empty may have dealt with. A worker's message leaves no record when it
 * is handled or returned, so the only sign is an entity that stays as it is, at another version than the import has.
 */
final class PlayedOn {
    private final Requester requester;
    /** The version that the import has of each entity, marked if the world had the entity already. */
    private final KeyTable imported = new KeyTable();

    PlayedOn(Requester requester) {
        this.requester = requester;
    }

    void sent(String key, long version) {
        imported.put(key.getBytes(UTF_8), version & KeyTable.MAX_VALUE, false);
    }

    void kept(String key) {
        byte[] bytes = key.getBytes(UTF_8);
        if (!MessageRecords.isKey(key)) imported.put(bytes, imported.get(bytes), true);
    }

    boolean mayHaveEnded(StoredMessage stored) {
        Message message = stored.getMessage();
        if (!MessageRecords.isOpen(stored)) return false;
        return differs(message.getTo()) || (message.getReturnable() && differs(message.getFrom()));
    }

    private boolean differs(String key) {
        byte[] bytes = key.getBytes(UTF_8);
        long version = imported.get(bytes);
        if (version != KeyTable.ABSENT && !imported.isMarked(bytes)) return false;
        Object answer = Procedures.run(
                Procedure.ask(List.of(Procedure.Ask.of(key, new Peek())))
                        .then(answers ->
                                Procedure.done(Procedure.accepted(answers).get(0))),
                requester);
        EntityRecord found = ((Peeked) answer).getFound();
        boolean differs = found != null && (found.getVersion() & KeyTable.MAX_VALUE) != version;
        // From here on it may play on because of this very import.
        if (!differs) imported.put(bytes, 0, false);
        return differs;
    }
}
