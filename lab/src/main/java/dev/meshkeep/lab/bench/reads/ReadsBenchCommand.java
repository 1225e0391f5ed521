package dev.meshkeep.lab.bench.reads;

import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.embedded.PostgresServer;
import dev.meshkeep.lab.bench.load.Feeder;
import dev.meshkeep.lab.bench.load.Traffic;
import dev.meshkeep.lab.bench.load.TunedPostgres;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.Samples;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.Table;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.server.errors.UserError;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.IntSupplier;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep bench reads}. Both sides hold one world, and a backend in this process asks them the same in turn. */
@Command(name = "reads", description = "Measure a backend's reads of 256 containers and of one key, beside PostgreSQL.")
public final class ReadsBenchCommand implements Callable<Integer> {
    /** In milliseconds. */
    record Times(double containersP50Ms, double containersP99Ms, double keyP50Ms, double keyP99Ms) {}

    /** Each read gives the number of records that it found. */
    private record Reader(
            ToIntFunction<List<String>> containers, ToIntFunction<String> key, Samples many, Samples one) {
        Reader(ToIntFunction<List<String>> containers, ToIntFunction<String> key) {
            this(containers, key, new Samples(), new Samples());
        }

        static Reader of(WorldReader store) {
            return new Reader(
                    ids -> store.inContainers(ids).size(), key -> store.get(key).isPresent() ? 1 : 0);
        }

        Times times() {
            return new Times(
                    many.percentileMs(0.5), many.percentileMs(0.99), one.percentileMs(0.5), one.percentileMs(0.99));
        }
    }

    private static final int CONTAINERS_PER_READ = 256;
    private static final int KEYS_PER_ROUND = 20;

    @Option(names = "--quick", description = "A quarter of the world and fewer rounds.")
    private boolean quick;

    @Mixin
    private Output output;

    @Override
    public Integer call() throws SQLException {
        Traffic traffic = Traffic.uniform(quick ? 50_000 : 200_000);
        output.progress("Storing %d entities...".formatted(traffic.entities()));
        try (Rig rig = new Rig();
                PostgresServer server = TunedPostgres.start()) {
            ServiceProcess service = rig.service("service", Map.of()).awaitReady();
            Feeder.store(MeshConfig.load(service.folder().adminProperties()), traffic);
            try (PostgresReads postgres = new PostgresReads(TunedPostgres.createDatabase(server), traffic)) {
                Map<String, Reader> readers = new LinkedHashMap<>();
                readers.put("meshkeep", Reader.of(service.store()));
                readers.put("meshkeepStale", Reader.of(service.store().stale()));
                readers.put("postgres", new Reader(postgres::inContainers, postgres::withKey));
                output.progress("Reading...");
                measure(traffic, readers.values());
                report(readers);
            }
        }
        return 0;
    }

    private void measure(Traffic traffic, Collection<Reader> readers) {
        List<String> containers = new ArrayList<>(IntStream.range(0, traffic.containers())
                .mapToObj(traffic::containerOf)
                .toList());
        Random random = new Random(1);
        int rounds = quick ? 10 : 30;
        Samples warmUp = new Samples();
        for (int round = -rounds; round < rounds; round++) {
            for (Reader reader : readers) {
                Collections.shuffle(containers, random);
                time(
                        CONTAINERS_PER_READ * Traffic.PER_CONTAINER,
                        () -> reader.containers.applyAsInt(containers.subList(0, CONTAINERS_PER_READ)),
                        round < 0 ? warmUp : reader.many);
                for (int i = 0; i < KEYS_PER_ROUND; i++) {
                    String key = Traffic.keyOf(random.nextInt(traffic.entities()));
                    time(1, () -> reader.key.applyAsInt(key), round < 0 ? warmUp : reader.one);
                }
            }
        }
    }

    private static void time(int expected, IntSupplier read, Samples times) {
        long startNanos = System.nanoTime();
        int found = read.getAsInt();
        times.add(System.nanoTime() - startNanos);
        if (found != expected) throw new UserError("a read gave %d records, not %d".formatted(found, expected));
    }

    private void report(Map<String, Reader> readers) {
        Map<String, Times> report = new LinkedHashMap<>();
        readers.forEach((side, reader) -> report.put(side, reader.times()));
        Table table = new Table("MILLISECONDS", "256 CONTAINERS, P50", "P99", "ONE KEY, P50", "P99");
        report.forEach((side, t) -> table.row(side, t.containersP50Ms, t.containersP99Ms, t.keyP50Ms, t.keyP99Ms));
        output.result(report, table::print);
    }
}
