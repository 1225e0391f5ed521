package dev.meshkeep.orchestrator.service;

import static org.awaitility.Awaitility.await;

import dev.meshkeep.checkpoint.service.StoreService;
import dev.meshkeep.checkpoint.service.StoreSettings;
import dev.meshkeep.embedded.EmbeddedBroker;
import dev.meshkeep.orchestrator.mesh.OrchestratorSettings;
import dev.meshkeep.orchestrator.mesh.Puppet;
import dev.meshkeep.orchestrator.mesh.Puppets;
import dev.meshkeep.orchestrator.planner.Box;
import dev.meshkeep.orchestrator.planner.ContainerState;
import dev.meshkeep.orchestrator.planner.Hint;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.Leader;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.schemas.event.MemberState;
import dev.meshkeep.schemas.topics.Provisioning;
import dev.meshkeep.schemas.topics.TopicOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** A mesh of its own on the shared broker, whose workers are puppets that heartbeat through Kafka. */
public final class Stage implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(90);
    static final List<ContainerState> WORLD = IntStream.range(0, 6)
            .mapToObj(i -> ContainerState.of("c" + i, "", new Box(64 * i, 0, 0, 64, 64, 64), Hint.NONE))
            .toList();

    final MeshConfig config =
            MeshConfig.of(EmbeddedBroker.shared().clientProperties()).with(MeshConfig.NAME, "m" + UUID.randomUUID());
    final Map<String, Assignment> topic;
    final List<Object> log;
    private final Puppets puppets;
    private final Deque<AutoCloseable> owned = new ArrayDeque<>();

    public Stage() {
        Provisioning.ensure(config, TopicOptions.withPartitions(2));
        puppets = new Puppets(config);
        topic = puppets.topic;
        log = puppets.log;
    }

    static OrchestratorService start(MeshConfig config, String instance) {
        return OrchestratorService.start(
                config, OrchestratorSettings.of(2, 1 << 20), WORLD, new Identity(instance, "", ""));
    }

    public OrchestratorService orchestrator(String instance) {
        OrchestratorService service = own(start(config, instance));
        until(service::isConnected);
        return service;
    }

    StoreService storeService(Path folder) {
        StoreService storeService = own(StoreService.start(config, StoreSettings.in(folder)));
        until(storeService::isReady);
        return storeService;
    }

    public <T extends AutoCloseable> T own(T part) {
        owned.push(part);
        return part;
    }

    public Puppet join(String id) {
        return puppets.join(id);
    }

    public static void until(BooleanSupplier condition) {
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(20)).until(condition::getAsBoolean);
    }

    MemberState state(Puppet puppet) {
        Assignment member = topic.get(Topics.MEMBER_PREFIX + Topics.hex(puppet.incarnation));
        return member == null ? null : ((Member) member.getBody()).getState();
    }

    public long owned(Puppet puppet) {
        return topic.values().stream()
                .filter(value -> value.getBody() instanceof Lease lease
                        && lease.getOwner() == puppet.incarnation
                        && lease.getDrainingFrom() == 0)
                .count();
    }

    List<String> leaders() {
        return log.stream()
                .filter(Leader.class::isInstance)
                .map(body -> ((Leader) body).getInstance())
                .toList();
    }

    @Override
    public void close() throws Exception {
        puppets.close();
        while (!owned.isEmpty()) owned.pop().close();
    }
}
