package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.Census;
import dev.meshkeep.schemas.event.Counted;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Peek;
import dev.meshkeep.schemas.event.Peeked;
import dev.meshkeep.state.StateException;
import dev.meshkeep.worker.Holder;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.SavedEntity;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Reads that take no ownership. They go through the log, so they see every earlier write. */
final class Queries {
    private final Life life;

    Queries(Life life) {
        this.life = life;
    }

    Promise<Optional<Holder>> locate(String key) {
        return peek(key, found -> life.directory.holder(found.getHolder()));
    }

    Promise<Optional<SavedEntity>> read(String key) {
        return peek(
                key,
                found -> found.getEntity().getWreck()
                        ? Optional.empty()
                        : Optional.of(Captures.view(key, found.getEntity())));
    }

    Promise<Long> count(String scope) {
        Promise<Long> promise = life.promise("the count of scope '%s'".formatted(Limits.checkText("scope", scope)));
        List<Long> counts = new ArrayList<>();
        for (int partition = 0; partition < life.outbox.partitions(); partition++) {
            life.inbox.expect(life.outbox.addTo(partition, new Census(scope)), Counted.class, answer -> {
                counts.add(answer.getRecords());
                if (counts.size() == life.outbox.partitions())
                    promise.succeed(counts.stream().reduce(0L, Long::sum));
            });
        }
        return promise;
    }

    private <T> Promise<Optional<T>> peek(String key, Function<EntityRecord, Optional<T>> view) {
        Promise<Optional<T>> promise = life.promise("the read of " + Limits.checkKey("key", key));
        life.inbox.expect(life.outbox.add(key, new Peek()), Peeked.class, answer -> {
            try {
                promise.succeed(Optional.ofNullable(answer.getFound()).flatMap(view));
            } catch (StateException e) {
                promise.fail(MeshException.Kind.UNREADABLE, "found a damaged state: " + e.getMessage(), e);
            }
        });
        return promise;
    }
}
