package dev.meshkeep.worker.internal.saving;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.Census;
import dev.meshkeep.schemas.event.Counted;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Peek;
import dev.meshkeep.schemas.event.Peeked;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.StateException;
import dev.meshkeep.worker.Holder;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.SavedEntity;
import dev.meshkeep.worker.internal.game.Promise;
import dev.meshkeep.worker.internal.log.Directory;
import dev.meshkeep.worker.internal.log.Inbox;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.log.Promises;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongConsumer;

/** Reads that take no ownership. They go through the log, so they see every earlier write. */
public final class Queries {
    private final Outbox outbox;
    private final Inbox inbox;
    private final Promises promises;
    private final Directory directory;
    private final SchemaCatalog catalog;

    public Queries(Outbox outbox, Inbox inbox, Promises promises, Directory directory, SchemaCatalog catalog) {
        this.outbox = outbox;
        this.inbox = inbox;
        this.promises = promises;
        this.directory = directory;
        this.catalog = catalog;
    }

    public Promise<Optional<Holder>> locate(String key) {
        return peek(key, found -> directory.holder(found.getHolder()));
    }

    public Promise<Optional<SavedEntity>> read(String key) {
        return peek(
                key,
                found -> found.getEntity().getWreck()
                        ? Optional.empty()
                        : Optional.of(Captures.view(key, found.getEntity(), catalog)));
    }

    public Promise<Long> count(String scope, String container) {
        Limits.checkText("container id", container);
        Promise<Long> promise = promises.open("the count of scope '%s'".formatted(Limits.checkText("scope", scope)));
        List<Long> counts = new ArrayList<>();
        for (int partition = 0; partition < outbox.partitions(); partition++) {
            count(partition, new Census(scope, container, ""), 0, records -> {
                counts.add(records);
                if (counts.size() == outbox.partitions())
                    promise.succeed(counts.stream().reduce(0L, Long::sum));
            });
        }
        return promise;
    }

    private void count(int partition, Census page, long soFar, LongConsumer onTotal) {
        inbox.expect(outbox.addTo(partition, page), Counted.class, answer -> {
            long records = soFar + answer.getRecords();
            if (answer.getAfter().isEmpty()) {
                onTotal.accept(records);
            } else {
                count(partition, new Census(page.getScope(), page.getContainer(), answer.getAfter()), records, onTotal);
            }
        });
    }

    private <T> Promise<Optional<T>> peek(String key, Function<EntityRecord, Optional<T>> view) {
        Promise<Optional<T>> promise = promises.open("the read of " + Limits.checkKey("key", key));
        inbox.expect(outbox.add(key, new Peek()), Peeked.class, answer -> {
            try {
                promise.succeed(Optional.ofNullable(answer.getFound()).flatMap(view));
            } catch (StateException e) {
                promise.fail(MeshException.Kind.UNREADABLE, "found a state that cannot be read: " + e.getMessage(), e);
            }
        });
        return promise;
    }
}
