package dev.meshkeep.lab.bench.replay;

import dev.meshkeep.checkpoint.postgres.Database;
import dev.meshkeep.checkpoint.postgres.Projection;
import dev.meshkeep.checkpoint.postgres.ProjectionWatch;
import dev.meshkeep.embedded.PostgresServer;
import dev.meshkeep.history.replay.LogPast;
import dev.meshkeep.history.replay.Selection;
import dev.meshkeep.history.replay.World;
import dev.meshkeep.history.snapshot.SnapshotReader;
import dev.meshkeep.history.snapshot.SnapshotWriter;
import dev.meshkeep.lab.rig.Commands;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.ops.cli.Table;
import dev.meshkeep.ops.store.WorldFiles;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.server.errors.UserError;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep bench replay}. */
@Command(
        name = "replay",
        description = "Import a world, and time its replay and export beside a plain consumer and PostgreSQL's COPY.")
public final class ReplayBenchCommand implements Callable<Integer> {
    private static final int MAX_ENTITIES = 20_000_000;
    private static final int ROUNDS = 5;

    @Mixin
    private Output output;

    @Option(
            names = "--entities",
            paramLabel = "N",
            description = "Entities of 350 bytes. Default: 1000000, or 200000 with --quick.")
    private @Nullable Integer given;

    @Option(
            names = "--round-trip",
            description = "Only run the import and export commands, once, and compare the two files.")
    private boolean roundTrip;

    @Option(names = "--quick", description = "Use a smaller world.")
    private boolean quick;

    private final Map<String, Object> result = new LinkedHashMap<>();
    private int entities;

    @Override
    public Integer call() throws Exception {
        entities = Objects.requireNonNullElse(given, quick ? 200_000 : 1_000_000);
        if (entities < 100 || entities > MAX_ENTITIES)
            throw new UserError("--entities must be from 100 to " + MAX_ENTITIES);
        result.put("entities", entities);
        result.put("maxHeapMiB", Runtime.getRuntime().maxMemory() >> 20);
        try (Rig rig = new Rig()) {
            ServiceProcess service = rig.service("service", Map.of("roles", "streams", "snapshot.every", "0"));
            Path original = rig.write("original.avro", "");
            Path exported = rig.folder().resolve("exported.avro");
            SnapshotWriter.write(new Generated(entities), original, written -> {});
            Commands commands = new Commands(rig, service.awaitReady().folder());
            time(
                    "importCommand",
                    1,
                    entities,
                    () -> commands.run("import", original.toString())
                            .path("stored")
                            .asLong());
            time(
                    "exportCommand",
                    1,
                    entities,
                    () -> commands.run("export", exported.toString())
                            .path("count")
                            .asLong());
            if (Generated.checksumOf(SnapshotReader.of(exported)) != Generated.checksumOf(new Generated(entities))) {
                throw new UserError("the export differs from what was imported; both are in " + rig.keep());
            }
            if (!roundTrip) compare(rig, service, exported);
        }
        output.result(result, out -> {
            Table table = new Table("MEASURE", "VALUE");
            result.forEach(table::row);
            table.print(out);
        });
        return 0;
    }

    private void compare(Rig rig, ServiceProcess service, Path file) throws Exception {
        MeshConfig config = MeshConfig.load(service.folder().adminProperties());
        ServiceClient client = new ServiceClient(service.url(), service.adminToken());
        time("replay", ROUNDS, 100, () -> {
            AtomicLong count = new AtomicLong();
            try (World world = new LogPast(config).at(System.currentTimeMillis(), Selection.of(null, "c0", null))) {
                world.forEach(row -> count.incrementAndGet());
            }
            return count.get();
        });
        time("consumerIntoMap", ROUNDS, 100, () -> Alternatives.consumerIntoMap(config, "c0"));
        time(
                "export",
                ROUNDS,
                entities,
                () -> WorldFiles.write(() -> WorldFiles.download(client, Map.of()), file, true, entities)
                        .count());
        Path lines = rig.folder().resolve("exported.jsonl");
        time(
                "exportJsonLines",
                1,
                entities,
                () -> WorldFiles.write(() -> WorldFiles.download(client, Map.of()), lines, true, entities)
                        .count());

        try (PostgresServer postgres = PostgresServer.start(Map.of("shared_buffers", "1GB", "max_wal_size", "8GB"))) {
            String url = postgres.createDatabase();
            try (Database database = new Database(url, config.topics());
                    ProjectionWatch watch = new ProjectionWatch(database, config, 0)) {
                time("projection", 1, 0, () -> {
                    try (Projection unused = Projection.start(database, config)) {
                        while (!watch.look().state().equals("following")) rig.pass(Duration.ofMillis(100));
                    }
                    return 0L;
                });
            }
            time(
                    "postgresCopy",
                    ROUNDS,
                    entities,
                    () -> Alternatives.copyFromPostgres(
                            url, config.topics().mesh(), rig.folder().resolve("copy")));
        }
    }

    /** Notes the median rate at which some work gets through the whole world. */
    private void time(String what, int rounds, long expected, Callable<Long> work) throws Exception {
        long[] rates = new long[rounds];
        for (int round = 0; round < rounds; round++) {
            long startNanos = System.nanoTime();
            long found = work.call();
            rates[round] = Math.round(entities * 1e9 / (System.nanoTime() - startNanos));
            if (found != expected) throw new UserError("%s gave %d entities, not %d".formatted(what, found, expected));
        }
        output.progress("%s: %s records a second".formatted(what, Arrays.toString(rates)));
        Arrays.sort(rates);
        result.put(what + "PerSecond", rates[rounds / 2]);
    }
}
