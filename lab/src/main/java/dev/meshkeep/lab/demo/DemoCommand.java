package dev.meshkeep.lab.demo;

import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.client.StoreClient;
import dev.meshkeep.embedded.Loopback;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.ops.demo.game.Atlas;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.server.errors.UserError;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code meshkeep demo}. */
@Command(name = "demo", description = "Run a small game on three workers, kill one, and watch its world come back.")
public final class DemoCommand implements Callable<Integer> {
    private static final int PREFERRED_PORT = 7080;
    private static final int MAX_SECONDS = 7 * 24 * 3600;
    private static final int REPORT_EVERY_SECONDS = 30;

    @Spec
    private CommandSpec command;

    @Option(
            names = "--seconds",
            paramLabel = "N",
            description = "How long to run on after the recovery. By default, until Ctrl-C.")
    private @Nullable Integer seconds;

    @Option(
            names = "--kill-after",
            paramLabel = "N",
            description = "Seconds of play before the kill. Default: ${DEFAULT-VALUE}.")
    private int killAfter = 10;

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The dashboard's port. By default 7080, or else a free one.")
    private @Nullable Integer port;

    @Override
    public Integer call() {
        requireSeconds("--seconds", Objects.requireNonNullElse(seconds, 0));
        requireSeconds("--kill-after", killAfter);
        if (port != null && (port < 1 || port > 65_535 || !Loopback.isFree(port))) {
            throw new UserError("cannot listen on port %d; choose a free one from 1 to 65535".formatted(port));
        }
        try (Rig rig = new Rig()) {
            say("Starting Meshkeep on an embedded Kafka broker, and three workers of a small game...");
            ServiceProcess service =
                    rig.service("service", settings(rig), Rig.SMALL_JVM).awaitReady();
            Fleet fleet = populate(rig, service);
            say(
                    "%nThe world has %d entities in %d districts: creatures, crates, ships, traders and players.",
                    rig.read(service.store()::count), Atlas.DISTRICTS.size());
            say("  Simulating  %s", fleet.describe());
            say("  Dashboard   %s  (this link signs in once)", signInLink(service));
            say(
                    "  Commands    take --data %s, as in `meshkeep status`",
                    service.folder().root());

            say("%nIn %d s the busiest worker is killed.", killAfter);
            rig.pass(Duration.ofSeconds(killAfter));
            boolean sound = crash(rig, service, fleet);
            if (sound) runOn(rig, service, fleet);
            return sound ? 0 : 1;
        }
    }

    private Map<String, String> settings(Rig rig) {
        int http = port != null ? port : Loopback.isFree(PREFERRED_PORT) ? PREFERRED_PORT : Loopback.freePort();
        return Map.of("world", rig.writeWorld(Atlas.DISTRICTS), "port", Integer.toString(http));
    }

    private static Fleet populate(Rig rig, ServiceProcess service) {
        Fleet fleet = new Fleet(rig, service.folder().clientProperties());
        Stream.of("w1", "w2", "w3").forEach(fleet::start);
        rig.await(
                "the workers to join",
                () -> fleet.all().stream().allMatch(server -> server.sightings().count() > 0));
        fleet.reconnectPlayers();
        StoreClient store = service.store();
        rig.await(
                "the world to be filled",
                () -> rig.read(() -> count(store, "player")) == Fleet.PLAYERS.size()
                        && rig.read(() -> count(store, Limits.SEED_TYPE)) == Atlas.DISTRICTS.size());
        return fleet;
    }

    private boolean crash(Rig rig, ServiceProcess service, Fleet fleet) {
        Fleet.Server victim = Collections.max(
                fleet.running(),
                Comparator.comparingInt(server -> server.sightings().count()));
        say("kill -9 %d (%s)", victim.process().pid(), victim.process().name());
        Crash crash = Crash.of(rig, fleet, victim);
        say(
                "  Recovery    all %d of its entities were alive again after %.2f s, with a timeout of %d s",
                crash.entities(), crash.seconds(), service.workerTimeout().toSeconds());
        say("  Loss        moving things were set back by at most %.1f m", crash.metresBack());
        say(
                "              %d confirmed trades were lost, and %d unconfirmed ones undone",
                (crash.confirmedDealsLost() + 1) / 2, (crash.dealsUndone() - crash.confirmedDealsLost() + 1) / 2);
        say("  Simulating  %s", fleet.describe());
        return crash.confirmedDealsLost() == 0;
    }

    /** Starts again whatever has ended, as an operator's platform would, so that the user can kill things too. */
    private void runOn(Rig rig, ServiceProcess service, Fleet fleet) {
        if (seconds == null) say("%nThe game runs on until Ctrl-C. Kill any worker yourself: it is started again.");
        for (int second = 1; seconds == null || second <= seconds; second++) {
            rig.idle(Duration.ofSeconds(1));
            if (second % 5 == 0) {
                for (Fleet.Server server : fleet.all()) {
                    if (server.process().isAlive()) continue;
                    server.process().kill();
                    say(
                            "Started %s again, as pid %d.",
                            server.process().name(),
                            fleet.start(server.process().name()).process().pid());
                }
                if (!service.process().isAlive())
                    say(
                            "Started the service again, as pid %d.",
                            service.restart().process().pid());
            }
            fleet.reconnectPlayers();
            if (second % REPORT_EVERY_SECONDS == 0) say("  Simulating  %s", fleet.describe());
        }
    }

    private static int count(WorldReader store, String type) {
        return store.scan(Filter.ALL.ofType(type), "", WorldReader.MAX_PAGE)
                .entities()
                .size();
    }

    private static URI signInLink(ServiceProcess service) {
        return service.url()
                .resolve(new ServiceClient(service.url(), service.adminToken())
                        .post("/api/session/link", Map.of())
                        .path("path")
                        .asText());
    }

    private static void requireSeconds(String option, int value) {
        if (value < 0 || value > MAX_SECONDS) {
            throw new UserError("%s must be from 0 to %d, not %d".formatted(option, MAX_SECONDS, value));
        }
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void say(String format, Object... values) {
        command.commandLine().getOut().println(String.format(Locale.ROOT, format, values));
        command.commandLine().getOut().flush();
    }
}
