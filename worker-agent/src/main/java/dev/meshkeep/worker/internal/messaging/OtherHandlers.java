package dev.meshkeep.worker.internal.messaging;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.schemas.entity.Entities;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.state.Stamp;
import dev.meshkeep.worker.internal.log.Directory;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.saving.Builds;
import dev.meshkeep.worker.type.TypeRegistry;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What other builds could do with a message that this one cannot handle. */
public record OtherHandlers(long incarnation, TypeRegistry registry, Directory directory, Builds builds) {
    /** A build that knows the message can tell that it was sent to the wrong kind of entity, unless another has a handler. */
    boolean mayExist(HeldEntity entity, Message message) {
        return !registry.knowsMessage(message.getType())
                || (message.getReturned() == null && directory.catalog.find(handlerOf(entity, message)) != null);
    }

    /** A worker that could take the entity over, and handle the message. */
    Optional<Long> find(HeldEntity entity, Message message) {
        Member own = directory.member(incarnation);
        long handler = handlerOf(entity, message);
        List<Long> writers = Stamp.schemasOf(message.getBody());
        Entity body = Entities.copy(MessageRecords.blank());
        body.setTypeName(MessageRecords.bodyType(message.getType()));
        body.setState(message.getBody());
        return directory
                .successorsOf(incarnation)
                .filter(other -> own == null || !other.getSchemas().equals(own.getSchemas()))
                .filter(other -> other.getSchemas().contains(handler)
                        || (message.getReturned() != null && other.getSchemas().containsAll(writers)))
                .filter(other -> builds.obstacle(other, body).isEmpty()
                        && builds.obstacle(other, requireNonNull(entity.lastSent()))
                                .isEmpty())
                .max(Comparator.comparing(other -> other.getSchemas().containsAll(writers)))
                .map(Member::getIncarnation);
    }

    private static long handlerOf(HeldEntity entity, Message message) {
        return MessageRecords.handlerSchema(entity.definition.name(), message.getType())
                .fingerprint();
    }
}
