package dev.meshkeep.lab.bench.saves;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.embedded.PostgresServer;
import dev.meshkeep.lab.bench.load.EntityTable;
import dev.meshkeep.lab.bench.load.EntityTable.Row;
import dev.meshkeep.lab.bench.load.Meter;
import dev.meshkeep.lab.bench.load.Mob;
import dev.meshkeep.lab.bench.load.Picks;
import dev.meshkeep.lab.bench.load.Traffic;
import dev.meshkeep.lab.bench.load.TunedPostgres;
import dev.meshkeep.lab.bench.load.Usage;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A PostgreSQL of its own, written in one of two ways. */
final class PostgresSaves implements Contender {
    enum Design {
        /** Sorted batches through {@code unnest}, on connections that share no row, so that none waits for another. */
        BATCHES,
        /** Nebula's: one conditional upsert and one commit a save. */
        COMMIT_EACH
    }

    private static final int BATCH_CONNECTIONS = Runtime.getRuntime().availableProcessors() + 1;

    private final Traffic traffic;
    private final Design design;
    private final PostgresServer server = TunedPostgres.start();
    private final String url = TunedPostgres.createDatabase(server);
    private final String[] keys;
    private final String[] containers;
    private final byte[][] states;
    private long counted;

    PostgresSaves(Traffic traffic, Design design) {
        this.traffic = traffic;
        this.design = design;
        keys = IntStream.range(0, traffic.hot()).mapToObj(Traffic::keyOf).toArray(String[]::new);
        containers =
                IntStream.range(0, traffic.hot()).mapToObj(traffic::containerOf).toArray(String[]::new);
        states = traffic.states();
        try (EntityTable table = new EntityTable(url)) {
            table.create(traffic, states);
        } catch (SQLException e) {
            throw TunedPostgres.failure(e);
        }
    }

    @Override
    public List<Integer> depths() {
        return design == Design.COMMIT_EACH
                ? List.of(4, 16, 64)
                : Stream.of(100, 500, 1_000, 2_000, 4_000)
                        .map(batch -> batch * BATCH_CONNECTIONS)
                        .toList();
    }

    @Override
    public Meter.Result run(int inFlight, Duration warmUp, Duration spell) {
        int connections = design == Design.COMMIT_EACH ? inFlight : BATCH_CONNECTIONS;
        Meter meter = new Meter();
        AtomicBoolean running = new AtomicBoolean(true);
        ExecutorService threads = Executors.newFixedThreadPool(connections);
        try (EntityTable observer = new EntityTable(url)) {
            ProcessHandle postmaster = ProcessHandle.of(observer.number("select pg_backend_pid()"))
                    .flatMap(ProcessHandle::parent)
                    .orElseThrow();
            List<Future<Boolean>> writers = IntStream.range(0, connections)
                    .mapToObj(share -> threads.submit(() -> {
                        Picks picks = new Picks(traffic, share, connections);
                        try (EntityTable table = new EntityTable(url)) {
                            while (running.get()) {
                                long startNanos = System.nanoTime();
                                meter.committed(save(table, picks, inFlight / connections), startNanos);
                            }
                        }
                        return true;
                    }))
                    .toList();
            Meter.Result result = meter.measure(
                    warmUp, spell, () -> Usage.of(postmaster.children()), () -> LockSupport.parkNanos(10_000_000));
            running.set(false);
            writers.forEach(UnavailableException::await);
            counted += meter.saves();
            return result;
        } catch (SQLException e) {
            throw TunedPostgres.failure(e);
        } finally {
            running.set(false);
            threads.shutdown();
        }
    }

    private int save(EntityTable table, Picks picks, int batch) throws SQLException {
        List<Row> rows = new ArrayList<>();
        picks.draw(batch, (number, poseOnly) -> rows.add(changed(number, poseOnly && design == Design.BATCHES)));
        if (design == Design.COMMIT_EACH) {
            table.upsert(rows.get(0));
        } else {
            rows.sort(Comparator.comparing(Row::key));
            table.update(rows);
        }
        return rows.size();
    }

    private Row changed(int number, boolean poseOnly) {
        return new Row(
                keys[number],
                containers[number],
                ThreadLocalRandom.current().nextFloat(),
                poseOnly ? null : ByteBuffer.wrap(Mob.changed(states[number])));
    }

    @Override
    public long counted() {
        return counted;
    }

    @Override
    public long stored() {
        return TunedPostgres.query(
                url, "select (select sum(version - 1) from entity) + (select sum(version - 1) from pose)");
    }

    @Override
    public void close() {
        server.close();
    }
}
