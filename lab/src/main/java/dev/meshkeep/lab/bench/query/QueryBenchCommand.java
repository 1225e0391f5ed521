package dev.meshkeep.lab.bench.query;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.meshkeep.checkpoint.postgres.Database;
import dev.meshkeep.checkpoint.postgres.Projection;
import dev.meshkeep.checkpoint.postgres.ProjectionState;
import dev.meshkeep.checkpoint.postgres.Sql;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.client.MeshClient;
import dev.meshkeep.embedded.PostgresServer;
import dev.meshkeep.lab.bench.load.Meter;
import dev.meshkeep.lab.bench.load.Usage;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.Samples;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.Table;
import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.worker.EntityType;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep bench query}. A default service answers over HTTP during play, and PostgreSQL then answers the same at rest. */
@Command(name = "query", description = "Measure the top 100 of a million players, by an indexed field and by another.")
public final class QueryBenchCommand implements Callable<Integer> {
    /** Medians and the slowest, in milliseconds. */
    record Times(double indexedMs, double indexedMaxMs, double scanMs, double scanMaxMs) {
        static Times of(Samples indexed, Samples scan) {
            return new Times(indexed.percentileMs(0.5), indexed.maxMs(), scan.percentileMs(0.5), scan.maxMs());
        }
    }

    /** The service's processor time for a write that goes to RocksDB at once, which is when an index changes. */
    record SaveCost(double withoutIndexMicros, double withIndexMicros) {}

    record Report(
            int players,
            int online,
            int savesPerSecond,
            @JsonUnwrapped Times meshkeep,
            Times postgres,
            SaveCost save) {}

    private static final int TOP = 100;
    private static final int INDEXED_ROUNDS = 401;
    private static final int WRITES_AT_ONCE = 20_000;
    private static final Duration LONGEST_PROJECTION = Duration.ofMinutes(15);

    @Option(names = "--quick", description = "A twentieth of the players.")
    private boolean quick;

    @Option(names = "--no-postgres", description = "Leave out PostgreSQL, which takes most of the time.")
    private boolean withoutPostgres;

    @Mixin
    private Output output;

    @Override
    public Integer call() throws SQLException {
        int players = quick ? 50_000 : 1_000_000;
        int online = players / 100;
        try (Rig rig = new Rig()) {
            ServiceProcess service = rig.service("service", Map.of()).awaitReady();
            MeshConfig config = MeshConfig.load(service.folder().adminProperties());
            MeshClient client = MeshClient.of(service.url(), service.adminToken());
            try (OnlinePlayers game = new OnlinePlayers(config);
                    Requester requester = Requester.open(config, Rig.PATIENCE)) {
                output.progress("Storing %d players...".formatted(players));
                write(requester, Player.TYPE, players, 0);
                game.logIn(online);
                rig.await("the index", () -> client.query(top("gold")).examined() < players / 4);
                output.progress("Querying...");
                Times ours = Times.of(
                        time(
                                quick ? 41 : INDEXED_ROUNDS,
                                () -> client.query(top("gold")).rows()),
                        time(7, () -> client.query(top("xp")).rows()));
                List<Player> played = game.stop();
                Map<String, List<Long>> expected = Map.of(
                        "gold",
                        highest(players, played, player -> player.gold),
                        "xp",
                        highest(players, played, player -> player.xp));
                expected.forEach((field, values) -> require(
                        values,
                        client.query(top(field)).rows().stream()
                                .map(row -> row.getLong(field))
                                .toList()));
                Times theirs =
                        withoutPostgres ? Times.of(new Samples(), new Samples()) : inPostgres(rig, config, expected);
                output.progress("Saving...");
                Report report = new Report(
                        players,
                        online,
                        OnlinePlayers.SAVES_PER_SECOND,
                        ours,
                        theirs,
                        saveCost(requester, service, players / 20));
                output.result(report, out -> print(report, out));
            }
        }
        return ExitCode.OK;
    }

    private static EntityQuery top(String field) {
        return EntityQuery.of("player").sortDescending(field).limit(TOP);
    }

    /** Each round gives every entity other values and another place. */
    private static void write(Requester requester, EntityType<Player> type, int count, int round) {
        for (int from = 0; from < count; from += WRITES_AT_ONCE) {
            List<Map.Entry<String, Edit>> edits = IntStream.range(from, Math.min(count, from + WRITES_AT_ONCE))
                    .mapToObj(number -> Map.entry(
                            Player.keyOf(type, number),
                            Player.numbered((long) round * count + number)
                                    .asEdit(type, "town" + (number + round) % 1_000)))
                    .toList();
            if (!UnavailableException.await(requester.edit(edits)).isEmpty())
                throw new UserError("the store refused some players");
        }
        UnavailableException.await(requester.barrier());
    }

    private static List<Long> highest(int players, List<Player> played, ToLongFunction<Player> field) {
        return IntStream.range(0, players)
                .mapToLong(number ->
                        -field.applyAsLong(number < played.size() ? played.get(number) : Player.numbered(number)))
                .sorted()
                .limit(TOP)
                .mapToObj(negated -> -negated)
                .toList();
    }

    /** With the index that an analyst would add, and every row in its buffers. */
    private Times inPostgres(Rig rig, MeshConfig config, Map<String, List<Long>> expected) throws SQLException {
        output.progress("Copying them to PostgreSQL...");
        try (PostgresServer server =
                        PostgresServer.start(Map.of("shared_buffers", "3GB", "jit", "off", "max_wal_size", "8GB"));
                Database database = new Database(server.createDatabase(), config.topics())) {
            try (Projection unused = Projection.start(database, config)) {
                if (!rig.reaches(
                        LONGEST_PROJECTION,
                        () -> database.hasProjection()
                                && database.transact(ProjectionState::read).complete()))
                    throw new UserError("PostgreSQL did not catch up");
            }
            try (Sql sql = database.begin(Sql.LONG_PATIENCE)) {
                sql.update("create index on entity (((fields->'gold')::bigint) desc) where type_name = 'player'");
                sql.update("analyze entity");
                sql.commit();
            }
            Function<String, List<Long>> top = field -> database.transact(sql -> sql.list(
                    "select (fields->'%s')::bigint, key, name, fields from entity where type_name = 'player' order by 1 desc limit %d"
                            .formatted(field, TOP),
                    row -> row.getLong(1)));
            expected.forEach((field, values) -> require(values, top.apply(field)));
            return Times.of(time(INDEXED_ROUNDS, () -> top.apply("gold")), time(7, () -> top.apply("xp")));
        }
    }

    private static SaveCost saveCost(Requester requester, ServiceProcess service, int count) {
        int warmUps = 2;
        int rounds = 3;
        List<EntityType<Player>> types = List.of(Player.PLAIN, Player.INDEXED);
        double[] seconds = new double[types.size()];
        for (int round = 0; round < warmUps + rounds; round++) {
            for (int i = 0; i < types.size(); i++) {
                double before = Usage.of(service).cpuSeconds();
                write(requester, types.get(i), count, round);
                if (round >= warmUps) seconds[i] += Usage.of(service).cpuSeconds() - before;
            }
        }
        return new SaveCost(
                Meter.round(seconds[0] * 1e6 / rounds / count), Meter.round(seconds[1] * 1e6 / rounds / count));
    }

    /** After half as many that are not counted. */
    private static Samples time(int rounds, Supplier<List<?>> query) {
        Samples samples = new Samples();
        for (int round = -rounds / 2; round < rounds; round++) {
            long startNanos = System.nanoTime();
            int rows = query.get().size();
            if (round >= 0) samples.add(System.nanoTime() - startNanos);
            if (rows != TOP) throw new UserError("a query gave %d rows".formatted(rows));
        }
        return samples;
    }

    private static void require(List<Long> expected, List<Long> found) {
        if (!found.equals(expected))
            throw new UserError("the top is %s, and a query gave %s".formatted(expected, found));
    }

    private static void print(Report report, PrintWriter out) {
        new Table("TOP 100, MEDIAN MS", "MESHKEEP", "POSTGRES")
                .row("by an indexed field", report.meshkeep.indexedMs, report.postgres.indexedMs)
                .row("by another", report.meshkeep.scanMs, report.postgres.scanMs)
                .print(out);
        out.printf(
                "A write to RocksDB costs the service %s microseconds, and with an index %s.%n",
                report.save.withoutIndexMicros, report.save.withIndexMicros);
    }
}
