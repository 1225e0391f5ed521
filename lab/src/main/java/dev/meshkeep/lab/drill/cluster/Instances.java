package dev.meshkeep.lab.drill.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.embedded.Secrets;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.server.errors.UserError;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Two instances of the service, with every role and the default settings. */
final class Instances {
    private static final Duration LOOK_EVERY = Duration.ofMillis(250);

    private final Rig rig;
    private final List<ServiceProcess> both;

    Instances(Rig rig, Hosts hosts, Brokers brokers, String world) {
        this.rig = rig;
        Map<String, String> settings = brokers.serviceSettings();
        settings.putAll(Map.of("token", Secrets.generate(), "world", world));
        both = Stream.of("service1", "service2")
                .map(name -> {
                    settings.put("host", hosts.add(List.of(name)));
                    return rig.service(name, settings);
                })
                .toList();
        both.forEach(ServiceProcess::awaitReady);
    }

    ServiceProcess leader() {
        await(
                "an orchestrator to lead",
                () -> both.stream().filter(Instances::leads).count() == 1);
        return leads(both.get(0)) ? both.get(0) : both.get(1);
    }

    ServiceProcess otherThan(ServiceProcess one) {
        return both.get(1 - both.indexOf(one));
    }

    /** The records in the partitions that are active on an instance. */
    static long entitiesOn(ServiceProcess instance) {
        return state(instance).at("/persistence/here/entities").asLong();
    }

    void kill() {
        both.forEach(instance -> instance.process().kill());
    }

    void awaitConnected() {
        both.forEach(instance -> rig.read(() -> instance.store().count()));
    }

    /** Waits until each has half of the partitions, which Kafka Streams grants only to one that has caught up. */
    void awaitBalance() {
        await("the instances to share the partitions", () -> both.stream().allMatch(Instances::hasHalf));
    }

    private static boolean hasHalf(ServiceProcess instance) {
        JsonNode store = state(instance).path("persistence");
        int here = store.at("/here/partitions").asInt();
        return here > 0 && 2 * here == store.path("partitions").asInt();
    }

    private void await(String what, BooleanSupplier condition) {
        rig.await(what, () -> {
            try {
                if (condition.getAsBoolean()) return true;
            } catch (UserError notYet) {
                // An instance that is starting has no state to give.
            }
            rig.pass(LOOK_EVERY);
            return false;
        });
    }

    private static boolean leads(ServiceProcess instance) {
        return state(instance).at("/orchestrator/leading").asBoolean();
    }

    private static JsonNode state(ServiceProcess instance) {
        return new ServiceClient(instance.url(), instance.adminToken()).get("/api/state");
    }
}
