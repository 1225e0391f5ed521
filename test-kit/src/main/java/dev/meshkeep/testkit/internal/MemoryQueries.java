package dev.meshkeep.testkit.internal;

import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.query.QueryPage;
import dev.meshkeep.query.engine.FieldCatalog;
import dev.meshkeep.query.engine.Matches;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** Answers a worker's query with the service's own engine, from what the partitions have judged. */
final class MemoryQueries {
    private MemoryQueries() {}

    /** Any thread may call. */
    static CompletableFuture<QueryPage> ask(MemoryMesh mesh, BooleanSupplier isConnected, EntityQuery query) {
        return CompletableFuture.supplyAsync(
                () -> {
                    if (!isConnected.getAsBoolean()) throw new IllegalStateException("the service cannot be reached");
                    FieldCatalog fields = new FieldCatalog(mesh.broker().catalog());
                    Matches matches = new Matches(fields.compile(query), Matches.MAX_PAGE_BYTES);
                    new MemoryReader(mesh.storeService())
                            .all()
                            .forEach(stored -> matches.offer(stored.key(), stored.record()));
                    return matches.toPage(fields);
                },
                mesh.timeline()::submit);
    }
}
