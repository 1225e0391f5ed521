package dev.meshkeep.lab.bench.reads;

import dev.meshkeep.checkpoint.postgres.Database;
import dev.meshkeep.checkpoint.postgres.Freshness;
import dev.meshkeep.checkpoint.postgres.PostgresReader;
import dev.meshkeep.checkpoint.postgres.Projection;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.checkpoint.service.StoreService;
import dev.meshkeep.checkpoint.service.StoreSettings;
import dev.meshkeep.embedded.EmbeddedBroker;
import dev.meshkeep.embedded.PostgresServer;
import dev.meshkeep.lab.bench.load.Feeder;
import dev.meshkeep.lab.bench.load.Meter;
import dev.meshkeep.lab.bench.load.Traffic;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.Samples;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.Table;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.topics.Provisioning;
import dev.meshkeep.schemas.topics.TopicOptions;
import dev.meshkeep.server.errors.UserError;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep bench reads}. Both stores hold one world, and answer the same questions in turn. */
@Command(
        name = "reads",
        description = "Measure reads of 256 containers and of one key, from RocksDB and from Postgres.")
public final class ReadsBenchCommand implements Callable<Integer> {
    /** Medians in milliseconds. A fresh read waits for a barrier, and a stale one does not. */
    record Times(double containersMs, double staleContainersMs, double keyMs, double staleKeyMs) {}

    record Report(
            int entities,
            int recordsPerRead,
            Times rocksdb,
            Times postgres,
            double rocksVsPostgres,
            double staleRocksVsPostgres) {}

    private static final int CONTAINERS_PER_READ = 256;
    private static final int RECORDS_PER_READ = CONTAINERS_PER_READ * Traffic.PER_CONTAINER;

    @Option(names = "--quick", description = "A quarter of the world and fewer rounds.")
    private boolean quick;

    @Mixin
    private Output output;

    @Override
    public Integer call() {
        Traffic traffic = Traffic.uniform(quick ? 50_000 : 200_000);
        output.progress("Storing %d entities...".formatted(traffic.entities()));
        try (Rig rig = new Rig();
                EmbeddedBroker broker = EmbeddedBroker.temporary();
                PostgresServer server = PostgresServer.start(Map.of("shared_buffers", "1GB", "jit", "off"))) {
            MeshConfig config = MeshConfig.of(broker.clientProperties());
            Provisioning.ensure(config, TopicOptions.withPartitions(4));
            try (StoreService storeService = StoreService.start(config, StoreSettings.in(rig.folder()));
                    Database database = new Database(server.createDatabase(), config.topics());
                    Projection unused = Projection.start(database, config);
                    Freshness freshness = new Freshness(database, config, storeService.requester())) {
                Feeder.store(config, traffic);
                WorldReader postgres = new PostgresReader(freshness);
                rig.await("Postgres to catch up", () -> rig.read(postgres::count) == traffic.entities());
                output.progress("Reading...");
                Report report = measure(traffic, storeService.reader(), postgres);
                output.result(report, out -> print(report, out));
            }
        }
        return ExitCode.OK;
    }

    private Report measure(Traffic traffic, WorldReader rocks, WorldReader postgres) {
        List<WorldReader> readers = List.of(rocks, rocks.stale(), postgres, postgres.stale());
        List<Samples> many = Stream.generate(Samples::new).limit(readers.size()).toList();
        List<Samples> one = Stream.generate(Samples::new).limit(readers.size()).toList();
        List<String> containers = new ArrayList<>(IntStream.range(0, traffic.containers())
                .mapToObj(traffic::containerOf)
                .toList());
        Random random = new Random(1);
        int rounds = quick ? 10 : 25;
        for (int round = -rounds; round < rounds; round++) {
            for (int i = 0; i < readers.size(); i++) {
                WorldReader reader = readers.get(i);
                Collections.shuffle(containers, random);
                String key = Traffic.keyOf(random.nextInt(traffic.entities()));
                long manyNanos = time(
                        RECORDS_PER_READ,
                        () -> reader.inContainers(containers.subList(0, CONTAINERS_PER_READ))
                                .size());
                long oneNanos = time(1, () -> reader.get(key).isPresent() ? 1 : 0);
                if (round >= 0) {
                    many.get(i).add(manyNanos);
                    one.get(i).add(oneNanos);
                }
            }
        }
        Times ours = medians(many, one, 0);
        Times theirs = medians(many, one, 2);
        return new Report(
                traffic.entities(),
                RECORDS_PER_READ,
                ours,
                theirs,
                Meter.round(theirs.containersMs / ours.containersMs),
                Meter.round(theirs.staleContainersMs / ours.staleContainersMs));
    }

    private static Times medians(List<Samples> many, List<Samples> one, int fresh) {
        return new Times(
                many.get(fresh).percentileMs(0.5),
                many.get(fresh + 1).percentileMs(0.5),
                one.get(fresh).percentileMs(0.5),
                one.get(fresh + 1).percentileMs(0.5));
    }

    private static long time(int expected, IntSupplier read) {
        long startNanos = System.nanoTime();
        int found = read.getAsInt();
        if (found != expected) throw new UserError("a read gave %d records, not %d".formatted(found, expected));
        return System.nanoTime() - startNanos;
    }

    private static void print(Report report, PrintWriter out) {
        new Table("MEDIAN MS", "ROCKSDB", "POSTGRES")
                .row("256 containers", report.rocksdb.containersMs, report.postgres.containersMs)
                .row("256 containers, stale", report.rocksdb.staleContainersMs, report.postgres.staleContainersMs)
                .row("one key", report.rocksdb.keyMs, report.postgres.keyMs)
                .row("one key, stale", report.rocksdb.staleKeyMs, report.postgres.staleKeyMs)
                .print(out);
    }
}
