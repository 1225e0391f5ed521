package dev.meshkeep.lab.bench.messages;

import dev.meshkeep.embedded.PostgresServer;
import dev.meshkeep.lab.bench.load.Meter;
import dev.meshkeep.lab.bench.load.TunedPostgres;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.Samples;
import dev.meshkeep.server.errors.UserError;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Transfers through an outbox table. pgbench debits and inserts with one prepared statement, and consumers take batches with
 * {@code skip locked} and credit them with another.
 */
final class PostgresOutbox implements AutoCloseable {
    /** A time runs from the insert until the credit is committed. */
    record Figures(long perSecond, double p50Ms, double p99Ms, int producers, int consumers) {}

    private static final List<Integer> PRODUCERS = List.of(8, 32, 96);
    private static final List<Integer> CONSUMERS = List.of(1, 2);
    private static final int BATCH = 1_000;
    private static final long PAUSE_NANOS = 2_000_000;

    private static final String TABLES = """
            create table account (id int4 primary key, balance int8 not null, data bytea not null) with (fillfactor = 70);
            insert into account select id, 0,
                substr((select string_agg(sha512((id || '/' || i)::bytea), '') from generate_series(1, 5) i), 1, %d)
                from generate_series(0, %d) id;
            create table outbox (id int8 generated always as identity primary key, payee int4 not null, amount int8 not null,
                sent timestamptz not null default clock_timestamp());
            alter role current_user set enable_bitmapscan = off""".formatted(Account.BYTES, Account.COUNT - 1);

    private static final String SEND = """
            \\set payer random(0, :accounts - 1)
            \\set payee random(0, :accounts - 1)
            with debit as (update account set balance = balance - 1 where id = :payer) insert into outbox (payee, amount) values (:payee, 1);
            """;

    /** Payees are credited in the order of their ids, so that two consumers do not deadlock. */
    private static final String CONSUME = """
            with taken as (
                delete from outbox where ctid = any (array(select ctid from outbox order by id limit %d for update skip locked))
                returning payee, amount, sent),
            credit as (
                update account set balance = balance + due.amount
                from (select payee, sum(amount) as amount from taken group by payee order by payee) due where id = due.payee)
            select count(*), (extract(epoch from min(sent)) * 1e6)::int8, (extract(epoch from max(sent)) * 1e6)::int8 from taken""".formatted(BATCH);

    private final Rig rig;
    private final PostgresServer server = TunedPostgres.start();
    private final String url = server.createDatabase();
    private final Path script;

    PostgresOutbox(Rig rig) {
        this.rig = rig;
        script = rig.write("send.sql", SEND);
        TunedPostgres.query(url, TABLES);
    }

    /** Tries each number of connections, which is also the warm-up, and measures the best. */
    Figures run(Duration spell) {
        Figures best = PRODUCERS.stream()
                .flatMap(
                        producers -> CONSUMERS.stream().map(consumers -> run(producers, consumers, spell.dividedBy(5))))
                .max(Comparator.comparingLong(Figures::perSecond))
                .orElseThrow();
        Figures figures = run(best.producers(), best.consumers(), spell);
        long total = TunedPostgres.query(url, "select sum(balance) from account");
        if (total != 0) throw new UserError("PostgreSQL's accounts add up to %d, and not to 0".formatted(total));
        return figures;
    }

    private Figures run(int producers, int consumers, Duration spell) {
        TunedPostgres.query(url, "vacuum");
        Meter meter = new Meter();
        AtomicBoolean sending = new AtomicBoolean(true);
        List<CompletableFuture<Void>> threads = Stream.generate(() -> rig.inThread(() -> consume(meter, sending)))
                .limit(consumers)
                .toList();
        double seconds = send(producers, Math.max(1, spell.toSeconds()));
        long credited = meter.saves();
        Samples times = meter.takeLatencies();
        sending.set(false);
        threads.forEach(CompletableFuture::join);
        return new Figures(
                Math.round(credited / seconds),
                times.percentileMs(0.5),
                times.percentileMs(0.99),
                producers,
                consumers);
    }

    /** Gives the seconds for which it sent, without those that its connections took. */
    private double send(int connections, long seconds) {
        List<String> options = List.of(
                "--no-vacuum",
                "--protocol=prepared",
                "--file=" + script,
                "--client=" + connections,
                "--time=" + seconds,
                "--define=accounts=" + Account.COUNT);
        String said = TunedPostgres.pgbench(server, options);
        return TunedPostgres.figure(said, "actually processed: (\\d+)") / TunedPostgres.figure(said, "tps = ([\\d.]+)");
    }

    private void consume(Meter meter, AtomicBoolean sending) {
        try (Connection connection = DriverManager.getConnection(url);
                PreparedStatement statement = connection.prepareStatement(CONSUME)) {
            for (boolean more = true; more; ) {
                more = sending.get();
                try (ResultSet batch = statement.executeQuery()) {
                    batch.next();
                    int count = batch.getInt(1);
                    long sentMicros = count == 0
                            ? 0
                            : ThreadLocalRandom.current().nextLong(batch.getLong(2), batch.getLong(3) + 1);
                    long ageMicros = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()) - sentMicros;
                    if (count > 0) meter.committed(count, System.nanoTime() - 1_000 * ageMicros);
                    more |= count > 0;
                    // Small batches would take the cores from the producers.
                    if (count < BATCH) LockSupport.parkNanos(PAUSE_NANOS);
                }
            }
        } catch (SQLException e) {
            throw new UserError("PostgreSQL failed: " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
