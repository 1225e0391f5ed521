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
import java.util.function.LongConsumer;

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
                        : Optional.of(Captures.view(key, found.getEntity(), life.directory.catalog)));
    }

    Promise<Long> count(String scope, String container) {
        Limits.checkText("container id", container);
        Promise<Long> promise = life.promise("the count of scope '%s'".formatted(Limits.checkText("scope", scope)));
        List<Long> counts = new ArrayList<>();
        for (int partition = 0; partition < life.outbox.partitions(); partition++) {
            count(partition, new Census(scope, container, ""), 0, records -> {
                counts.add(records);
                if (counts.size() == life.outbox.partitions())
                    promise.succeed(counts.stream().reduce(0L, Long::sum));
            });
        }
        return promise;
    }

    private void count(int partition, Census page, long soFar, LongConsumer onTotal) {
        life.inbox.expect(life.outbox.addTo(partition, page), Counted.class, answer -> {
            long records = soFar + answer.getRecords();
            if (answer.getAfter().isEmpty()) {
                onTotal.accept(records);
            } else {
                count(partition, new Census(page.getScope(), page.getContainer(), answer.getAfter()), records, onTotal);
            }
        });
    }

    private <T> Promise<Optional<T>> peek(String key, Function<EntityRecord, Optional<T>> view) {
        Promise<Optional<T>> promise = life.promise("the read of " + Limits.checkKey("key", key));
        life.inbox.expect(life.outbox.add(key, new Peek()), Peeked.class, answer -> {
            try {
                promise.succeed(Optional.ofNullable(answer.getFound()).flatMap(view));
            } catch (StateException e) {
                promise.fail(MeshException.Kind.UNREADABLE, "found a state that cannot be read: " + e.getMessage(), e);
            }
        });
        return promise;
    }
}
