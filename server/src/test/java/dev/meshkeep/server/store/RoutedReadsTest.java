package dev.meshkeep.server.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.client.StoreClient;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.query.engine.FieldCatalog;
import dev.meshkeep.query.engine.Matches;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.state.SchemaCatalog;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RoutedReadsTest {
    private static final int ENTITIES = 500;

    @TempDir
    Path folder;

    @Test
    void whileInstancesJoinAndLeaveAnAnswerIsWholeOrAnError() {
        MeshConfig config = StoreInstance.newMesh(4);
        try (StoreInstance first = new StoreInstance(config, folder.resolve("first")).awaitPartitions(4)) {
            StoreClient client = first.client();
            client.save(IntStream.range(0, ENTITIES)
                    .mapToObj(i -> RecordJson.read(
                            RecordJson.MAPPER.valueToTree(Map.of("key", "e" + i, "containerId", "hall")), 0))
                    .toList());
            Queue<Integer> sizes = new ConcurrentLinkedQueue<>();
            AtomicBoolean reading = new AtomicBoolean(true);
            CompletableFuture<Void> reader = CompletableFuture.runAsync(
                    () -> {
                        while (reading.get()) {
                            try {
                                sizes.add(client.inContainers(List.of("hall")).size());
                            } catch (UnavailableException mayBeRetried) {
                                // That is the one other outcome allowed.
                            }
                        }
                    },
                    work -> new Thread(work).start());

            try {
                for (int round = 0; round < 2; round++) {
                    try (StoreInstance second =
                            new StoreInstance(config, folder.resolve("second")).awaitPartitions(2)) {
                        first.awaitPartitions(2);
                        awaitMore(sizes);
                        assertThat(second.client().count()).isEqualTo(ENTITIES);
                        EntityQuery last = EntityQuery.ofAllTypes()
                                .search("E4")
                                .sortDescending(".key")
                                .limit(3);
                        assertThat(second.storeService
                                        .reader()
                                        .find(() -> new FieldCatalog(new SchemaCatalog()).compile(last))
                                        .found())
                                .extracting(Matches.Match::key)
                                .containsExactly("e499", "e498", "e497");
                        assertThat(second.client().scan(Filter.ALL, "", 1_000).entities())
                                .hasSize(ENTITIES);
                    }
                    first.awaitPartitions(4);
                    awaitMore(sizes);
                }
            } finally {
                reading.set(false);
            }

            reader.join();
            assertThat(sizes).containsOnly(ENTITIES);
        }
    }

    private static void awaitMore(Queue<Integer> answers) {
        int before = answers.size();
        await().atMost(StoreInstance.PATIENCE).until(() -> answers.size() > before + 2);
    }
}
