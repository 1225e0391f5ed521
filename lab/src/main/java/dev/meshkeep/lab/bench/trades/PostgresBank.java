package dev.meshkeep.lab.bench.trades;

import dev.meshkeep.embedded.PostgresServer;
import dev.meshkeep.lab.bench.load.TunedPostgres;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.Samples;
import dev.meshkeep.server.errors.UserError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;

/** One prepared statement a transfer, sent by pgbench, which takes less of the shared cores than a JVM's threads would. */
final class PostgresBank implements Bank {
    private static final List<Integer> CONNECTIONS = List.of(4, 16, 32, 64, 128);

    /** The spare room in each page keeps updates off the index. */
    private static final String TABLE = """
            create table account (id int4 primary key, balance int8 not null, moves int8 not null, data bytea not null) with (fillfactor = 70);
            insert into account select id, %d, 0,
                substr((select string_agg(sha512((id || '/' || i)::bytea), '') from generate_series(1, 5) i), 1, %d)
            from generate_series(0, %d) id;
            alter role current_user set enable_bitmapscan = off""".formatted(OPENING_BALANCE, ACCOUNT_BYTES, ACCOUNTS - 1);
    /** An index scan locks the two rows in the order of their keys, so no transfers deadlock. */
    private static final String TRANSFER = """
            \\set payee random(0, :payees - 1)
            \\set payer (:payee + random(1, :accounts - 1)) % :accounts
            update account set balance = balance + case id when :payee then 1 else -1 end, moves = moves + 1 where id in (:payer, :payee);
            """;

    private final PostgresServer server = TunedPostgres.start();
    private final String url = server.createDatabase();
    private final Path script;
    private long transfers;

    PostgresBank(Rig rig) {
        script = rig.write("transfer.sql", TRANSFER);
        query(TABLE);
    }

    @Override
    public Figures run(Round round, Duration spell) {
        // The trials are also the warm-up.
        int best = CONNECTIONS.stream()
                .map(connections -> pgbench(round, connections, spell.dividedBy(5)))
                .max(Comparator.comparingLong(Figures::perSecond))
                .orElseThrow()
                .inFlight();
        Figures figures = pgbench(round, best, spell);
        Bank.checkTotal("PostgreSQL", query("select sum(balance) from account"));
        long stored = query("select sum(moves) / 2 from account");
        if (stored != transfers)
            throw new UserError("counted %d transfers, but PostgreSQL has %d".formatted(transfers, stored));
        return figures;
    }

    private Figures pgbench(Round round, int connections, Duration spell) {
        query("vacuum analyze account");
        try {
            Path logs = Files.createTempDirectory(script.getParent(), "pgbench");
            String said = TunedPostgres.pgbench(
                    server,
                    List.of(
                            "--no-vacuum",
                            "--protocol=prepared",
                            "--file=" + script,
                            "--client=" + connections,
                            "--jobs=" + Math.max(1, Runtime.getRuntime().availableProcessors() / 2),
                            // It has no clock finer than a second.
                            spell.toSeconds() > 0
                                    ? "--time=" + spell.toSeconds()
                                    : "--transactions=" + (1 + spell.toMillis() * 20 / connections),
                            "--define=accounts=" + ACCOUNTS,
                            "--define=payees=" + round.payees,
                            "--log",
                            "--sampling-rate=0.2",
                            "--log-prefix=" + logs.resolve("times")));
            transfers += Math.round(TunedPostgres.figure(said, "actually processed: (\\d+)"));
            Samples times = timesIn(logs);
            return new Figures(
                    Math.round(TunedPostgres.figure(said, "tps = ([\\d.]+)")),
                    times.percentileMs(0.5),
                    times.percentileMs(0.99),
                    connections,
                    null,
                    null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The third word of each line is a transaction's microseconds. */
    private static Samples timesIn(Path logs) throws IOException {
        Samples times = new Samples();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(logs)) {
            for (Path file : files)
                Files.readAllLines(file).forEach(line -> times.add(1_000 * Long.parseLong(line.split(" ", -1)[2])));
        }
        return times;
    }

    private long query(String sql) {
        return TunedPostgres.query(url, sql);
    }

    @Override
    public void close() {
        server.close();
    }
}
