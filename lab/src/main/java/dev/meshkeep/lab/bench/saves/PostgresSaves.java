package dev.meshkeep.lab.bench.saves;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.embedded.PostgresServer;
import dev.meshkeep.lab.bench.load.Meter;
import dev.meshkeep.lab.bench.load.Mob;
import dev.meshkeep.lab.bench.load.Picks;
import dev.meshkeep.lab.bench.load.Traffic;
import dev.meshkeep.lab.bench.load.TunedPostgres;
import dev.meshkeep.lab.bench.load.Usage;
import dev.meshkeep.lab.bench.saves.EntityTable.Row;
import dev.meshkeep.server.errors.UserError;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** The baselines, on a PostgreSQL of their own that is tuned for writes and keeps fsync. */
final class PostgresSaves implements AutoCloseable {
    private static final int BATCH = 5_000;

    private interface Step {
        int run(EntityTable table, Picks picks) throws SQLException;
    }

    private final Traffic traffic;
    private final PostgresServer server = TunedPostgres.start();
    private final String url = server.createDatabase();
    private final String[] keys;
    private final String[] containers;
    private final byte[][] states;

    PostgresSaves(Traffic traffic) throws SQLException {
        this.traffic = traffic;
        keys = IntStream.range(0, traffic.entities()).mapToObj(Traffic::keyOf).toArray(String[]::new);
        containers = IntStream.range(0, traffic.entities())
                .mapToObj(traffic::containerOf)
                .toArray(String[]::new);
        states = new byte[traffic.hot()][];
        SplittableRandom random = new SplittableRandom(1);
        try (EntityTable table = new EntityTable(url)) {
            table.create();
            List<Row> rows = new ArrayList<>();
            for (int number = 0; number < keys.length; number++) {
                byte[] state = Mob.random(traffic.stateBytes(), random).state();
                if (number < states.length) states[number] = state;
                rows.add(new Row(keys[number], containers[number], 0, ByteBuffer.wrap(state)));
                if (rows.size() == BATCH || number == keys.length - 1) {
                    table.insert(rows);
                    rows.clear();
                }
            }
            table.execute("vacuum analyze entity");
        }
    }

    /** Sorted batches through {@code unnest}, on connections that share no row, so that none waits for another. */
    Meter.Result batched(Duration warmUp, Duration spell) throws SQLException {
        return measure(Runtime.getRuntime().availableProcessors() + 1, warmUp, spell, (table, picks) -> {
            List<Row> rows = new ArrayList<>();
            picks.draw(BATCH, (number, poseOnly) -> rows.add(changed(number, poseOnly)));
            rows.sort(Comparator.comparing(Row::key));
            table.update(rows);
            return rows.size();
        });
    }

    /** One connection and one commit a save. */
    Meter.Result specDesign(Duration warmUp, Duration spell) throws SQLException {
        return measure(1, warmUp, spell, (table, picks) -> {
            List<Row> rows = new ArrayList<>();
            picks.draw(1, (number, poseOnly) -> rows.add(changed(number, false)));
            table.upsert(rows.get(0));
            return 1;
        });
    }

    private Row changed(int number, boolean poseOnly) {
        byte[] state = states[number];
        if (!poseOnly) state[state.length - 1]++;
        return new Row(
                keys[number],
                containers[number],
                ThreadLocalRandom.current().nextFloat(),
                poseOnly ? null : ByteBuffer.wrap(state));
    }

    private Meter.Result measure(int connections, Duration warmUp, Duration spell, Step step) throws SQLException {
        Meter meter = new Meter();
        AtomicBoolean running = new AtomicBoolean(true);
        ExecutorService threads = Executors.newFixedThreadPool(connections);
        try (EntityTable observer = new EntityTable(url)) {
            long before = observer.number("select sum(version) from entity");
            ProcessHandle postmaster = ProcessHandle.of(observer.number("select pg_backend_pid()"))
                    .flatMap(ProcessHandle::parent)
                    .orElseThrow();
            List<Future<Boolean>> writers = IntStream.range(0, connections)
                    .mapToObj(share -> threads.submit(() -> {
                        Picks picks = new Picks(traffic, share, connections);
                        try (EntityTable table = new EntityTable(url)) {
                            while (running.get()) {
                                long startNanos = System.nanoTime();
                                meter.committed(step.run(table, picks), startNanos);
                            }
                        }
                        return true;
                    }))
                    .toList();
            Meter.Result result = meter.measure(
                    warmUp, spell, () -> Usage.of(postmaster.children()), () -> LockSupport.parkNanos(10_000_000));
            running.set(false);
            writers.forEach(UnavailableException::await);
            long stored = observer.number("select sum(version) from entity") - before;
            if (stored != meter.saves()) {
                throw new UserError("counted %d saves, but Postgres has %d versions".formatted(meter.saves(), stored));
            }
            return result;
        } finally {
            running.set(false);
            threads.shutdown();
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
