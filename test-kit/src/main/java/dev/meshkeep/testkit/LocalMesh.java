package dev.meshkeep.testkit;

import dev.meshkeep.cache.SharedCache;
import dev.meshkeep.checkpoint.request.Procedure;
import dev.meshkeep.orchestrator.mesh.OrchestratorSettings;
import dev.meshkeep.orchestrator.planner.ContainerState;
import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.query.QueryPage;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.testkit.internal.AuthoredContainers;
import dev.meshkeep.testkit.internal.Conditions;
import dev.meshkeep.testkit.internal.DiscardingObserver;
import dev.meshkeep.testkit.internal.FolderStore;
import dev.meshkeep.testkit.internal.Host;
import dev.meshkeep.testkit.internal.MemoryMesh;
import dev.meshkeep.testkit.internal.MemoryTool;
import dev.meshkeep.testkit.internal.Observer;
import dev.meshkeep.testkit.internal.Timeline;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerBuilder;
import dev.meshkeep.worker.link.Link;
import dev.meshkeep.worker.link.Network;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A mesh inside the game's own process, in real time and without Kafka: for development, a single-player build or a
 * listen server. The game's code is the same as against a cluster. The world must fit in the heap.
 *
 * <pre>{@code
 * try (LocalMesh local = LocalMesh.builder().world(worldFile).inFolder(Path.of("saves"));
 *         Worker mesh = local.worker().id("solo").types(CRATE).listener(game).join(ofSeconds(10))) {
 *     ...
 * }
 * }</pre>
 */
public final class LocalMesh implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LocalMesh.class);

    private final MemoryMesh mesh;
    private final SharedCache cache;
    private final MemoryTool tool;
    private final Thread thread;
    private volatile boolean open = true;

    private LocalMesh(MemoryMesh mesh, Map<String, String> cacheSettings, Runnable afterwards) {
        this.mesh = mesh;
        cache = SharedCache.open(cacheSettings);
        mesh.startOrchestrator();
        tool = new MemoryTool(mesh);
        thread = new Thread(() -> run(afterwards), "meshkeep-local");
        thread.setDaemon(true);
        thread.start();
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Sets up a worker of this mesh. There may be several, each on a thread of its own. */
    public WorkerBuilder worker() {
        return Worker.builder(new RealTime(mesh.newHost(new SecureRandom())), cache);
    }

    /** Sends messages from outside the game, and looks at those that are stored. Any thread may use it. */
    public Backend backend() {
        return new Backend(
                new Backend.Runner() {
                    @Override
                    public <T> T run(Procedure<T> procedure) {
                        if (!thread.isAlive()) throw new IllegalStateException("the local mesh has stopped");
                        CompletableFuture<T> result = new CompletableFuture<>();
                        mesh.timeline().submit(() -> Backend.start(tool, procedure, result));
                        return Backend.resultOf(result.orTimeout(30, TimeUnit.SECONDS));
                    }
                },
                1);
    }

    /** Stops the mesh. Close its workers first, so that their last saves are in. */
    @Override
    public void close() {
        open = false;
        cache.close();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run(Runnable afterwards) {
        try {
            mesh.timeline().runInRealTime(() -> open);
        } catch (RuntimeException e) {
            LOG.error("the local mesh has stopped, and acknowledges no more saves: {}", e.getMessage(), e);
        } finally {
            afterwards.run();
        }
    }

    private record RealTime(Host host) implements Network {
        @Override
        public Link connect(long incarnation) {
            return host.connect(incarnation);
        }

        @Override
        public CompletableFuture<QueryPage> query(EntityQuery query) {
            return host.query(query);
        }

        @Override
        public RandomGenerator random() {
            return host.random();
        }
    }

    /** Says what the world is, and then where it is kept. */
    public static final class Builder {
        private List<ContainerState> world = List.of();

        private Builder() {}

        /** A world of 64 m cubes that stand in a row. */
        public Builder containers(String... ids) {
            world = AuthoredContainers.row(ids);
            return this;
        }

        public Builder world(Path worldFile) {
            world = AuthoredContainers.read(worldFile);
            return this;
        }

        /** The world and the shared cache are kept in a folder. What was acknowledged is on disk. */
        public LocalMesh inFolder(Path folder) {
            FolderStore store = new FolderStore(folder.resolve("entities"));
            try {
                MemoryMesh mesh = mesh(store);
                store.load(mesh);
                return new LocalMesh(
                        mesh,
                        Map.of(
                                "cache.mode",
                                "local",
                                "cache.folder",
                                folder.resolve("cache").toString()),
                        store::close);
            } catch (RuntimeException e) {
                store.close();
                throw e;
            }
        }

        /** The world lasts until the mesh is closed. */
        public LocalMesh inMemory() {
            return new LocalMesh(mesh(new Observer() {}), Map.of("cache.mode", "memory"), () -> {});
        }

        /** Nothing is kept: every call works, and an entity that leaves its worker other than by handover is gone. */
        public LocalMesh off() {
            DiscardingObserver discarder = new DiscardingObserver();
            MemoryMesh mesh = mesh(discarder);
            discarder.watch(mesh.storeService().ledger(0));
            return new LocalMesh(mesh, Map.of("cache.mode", "off"), () -> {});
        }

        private MemoryMesh mesh(Observer store) {
            OrchestratorSettings settings = OrchestratorSettings.of(1, Limits.DEFAULT_MAX_STATE_BYTES);
            return new MemoryMesh(
                    new Timeline(System.nanoTime()),
                    System.currentTimeMillis(),
                    new SplittableRandom(),
                    Conditions.PERFECT,
                    settings,
                    world,
                    store);
        }
    }
}
