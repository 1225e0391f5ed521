package dev.meshkeep.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.meshkeep.embedded.Loopback;
import dev.meshkeep.lab.bench.load.Gauges;
import dev.meshkeep.lab.drill.load.DrillWorkers;
import dev.meshkeep.lab.drill.load.Workload;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.server.state.LifelineRoute;
import dev.meshkeep.transport.HttpCaller;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** The timeout is an hour, so only a lifeline can end a worker here. */
class LifelineTest {
    @Test
    void aCutConnectionAndARestartKillNobodyAndACrashIsNoticed() throws IOException {
        Workload workload = new Workload(6, 60, 0.5, 0, 0);
        int port = Loopback.freePort();
        try (Rig rig = new Rig();
                Relay proxy = new Relay(port)) {
            ServiceProcess service = rig.service(
                            "service",
                            Map.of(
                                    "world",
                                    workload.writeWorld(rig),
                                    "worker-timeout",
                                    "1h",
                                    "port",
                                    Integer.toString(port),
                                    "advertised-url",
                                    "http://127.0.0.1:" + proxy.port()))
                    .awaitReady();
            DrillWorkers crew = new DrillWorkers(rig, service.folder().clientProperties(), workload).muster(2);
            BooleanSupplier bothHaveOne = () -> rig.read(() -> Gauges.read(service, "lifelines")) == 2;
            crew.play();
            rig.await("the lifelines", bothHaveOne);
            assertThatThrownBy(() -> HttpCaller.create()
                            .openSocket(
                                    URI.create(LifelineRoute.urlAt(service.url()) + "0".repeat(16)),
                                    "wrong",
                                    Rig.PATIENCE,
                                    () -> {}))
                    .hasStackTraceContaining("401");

            int before = proxy.connections();
            proxy.cutOldest();
            rig.await("another lifeline", () -> proxy.connections() > before && bothHaveOne.getAsBoolean());

            service.restart().awaitReady();
            rig.await("lifelines to the new process", bothHaveOne);

            // A last heartbeat that reached the log after the cut would clear the worker, and leave it to the timeout.
            DrillWorkers.Hand victim = crew.busiest();
            victim.process().pause();
            rig.pass(Duration.ofSeconds(1));
            assertThat(crew.killAndRecover(victim).lastArrivalMs()).isPresent();
            assertThat(crew.check(service.store()).examples()).isEmpty();
            assertThat(crew.ledger().accounts()).allMatch(account -> account.deaths() == 0);
        }
    }
}
