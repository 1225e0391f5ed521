package dev.meshkeep.lab.drill.rollback;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.checkpoint.request.Procedures;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.embedded.EmbeddedBroker;
import dev.meshkeep.history.rollback.Orders;
import dev.meshkeep.history.rollback.Rollback;
import dev.meshkeep.history.versions.History;
import dev.meshkeep.lab.rig.Child;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.event.RollbackDecision;
import dev.meshkeep.schemas.event.RollbackOrder;
import dev.meshkeep.schemas.event.RollbackState;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;

/** The service and the game of the rollback drill. The broker runs apart, so that a kill takes only the service. */
final class Stage implements AutoCloseable {
    enum Kill {
        NEVER,
        WHILE_PLANNING,
        WHILE_APPLYING
    }

    private record Census(long gold, long trades) {}

    private final Rig rig;
    private final EmbeddedBroker broker;
    private final ServiceProcess service;
    private final Child game;
    private final Orders orders;
    private final Requester requester;
    private final Map<String, Census> censuses = new ConcurrentHashMap<>();

    Stage(Rig rig) {
        this.rig = rig;
        broker = EmbeddedBroker.temporary();
        Map<String, String> login = broker.clientProperties();
        String world = rig.write(
                        "world.yaml", "containers: [{id: %s, center: [0, 0, 0], size: 64}]".formatted(Market.CONTAINER))
                .toString();
        Map<String, String> settings = new HashMap<>(Map.of("world", world, "partitions", "4"));
        login.forEach((key, value) -> settings.put("kafka." + key, value));
        service = rig.service("service", settings, Rig.SMALL_JVM).awaitReady();
        Path client = rig.write(
                "game.properties",
                login.entrySet().stream().map(String::valueOf).collect(Collectors.joining("\n")));
        game = rig.launch("game", Rig.SMALL_JVM, Market.class, List.of(client.toString()), line -> {
            String[] words = line.split(" ", 3);
            censuses.put(words[0], new Census(Long.parseLong(words[1]), Long.parseLong(words[2])));
        });
        MeshConfig config = MeshConfig.load(client);
        orders = new Orders(config);
        requester = Requester.open(config);
        census();
    }

    RollbackDrill.Round round(Duration goesBackBy, Kill kill) {
        game.tell("play");
        rig.pass(goesBackBy.dividedBy(4));
        long toMs = System.currentTimeMillis();
        rig.pass(goesBackBy);
        long startMs = System.currentTimeMillis();
        ServiceClient client = new ServiceClient(service.url(), service.adminToken());
        CompletableFuture<JsonNode> call = CompletableFuture.supplyAsync(
                () -> client.post(
                        "/api/tools/rollback", Map.of("container", Market.CONTAINER, "at", toMs, "confirm", true)),
                work -> new Thread(work).start());
        String killed = kill(kill, call);
        rig.await("the rollback to finish", () -> orders.unfinished().isEmpty());
        long tookMs = System.currentTimeMillis() - startMs;

        rig.pass(goesBackBy.dividedBy(4));
        game.tell("rest");
        Census alive = census();
        List<StoredEntity> stored = rig.read(() -> service.store().inContainers(List.of(Market.CONTAINER)));
        // One that has not traded meanwhile has nothing to go back to, so any of them is proof.
        String reason = Version.ROLLBACK_REASON + Instant.ofEpochMilli(toMs);
        boolean undone = stored.stream()
                .map(one -> ServiceClient.withQuery(
                        "/api/tools/history", Map.of("key", one.key(), "limit", History.MAX_VERSIONS)))
                .anyMatch(history -> client.get(history).toString().contains(reason));
        return new RollbackDrill.Round(
                killed,
                undone,
                stored.stream()
                        .mapToLong(one -> Market.goldOf(one.record().getEntity()))
                        .sum(),
                alive.gold(),
                alive.trades(),
                tookMs);
    }

    /** Says where the rollback stood, or nothing if it was over before it could be caught. */
    private String kill(Kill when, CompletableFuture<JsonNode> call) {
        List<RollbackOrder> open = List.of();
        while (when != Kill.NEVER && open.isEmpty() && !call.isDone()) open = orders.unfinished();
        if (open.isEmpty()) {
            call.join();
            return "";
        }
        RollbackState state;
        do {
            state = Procedures.run(Rollback.look(open.get(0)), requester);
        } while (!call.isDone()
                && (when == Kill.WHILE_APPLYING
                        ? state.getDecision() == RollbackDecision.OPEN
                        : state.getLeader() == 0));
        if (when == Kill.WHILE_PLANNING)
            rig.pass(Duration.ofMillis(ThreadLocalRandom.current().nextInt(300)));
        service.process().kill();
        boolean wasOver = orders.unfinished().isEmpty();
        service.restart().awaitReady();
        return wasOver ? "" : state.getDecision() == RollbackDecision.OPEN ? "while it planned" : "after its decision";
    }

    /** What the game has, once all its traders are there and everything is saved. */
    private Census census() {
        String id = "census" + censuses.size();
        rig.await("the game to have its traders", () -> {
            game.tell(id);
            return rig.reaches(Duration.ofMillis(300), () -> censuses.containsKey(id));
        });
        return requireNonNull(censuses.get(id));
    }

    @Override
    public void close() {
        requester.close();
        orders.close();
        broker.close();
    }
}
