package dev.meshkeep.history.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.meshkeep.checkpoint.Entities;
import dev.meshkeep.checkpoint.LiveMesh;
import dev.meshkeep.checkpoint.RawWorker;
import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.checkpoint.postgres.Database;
import dev.meshkeep.checkpoint.postgres.DatabaseUrl;
import dev.meshkeep.checkpoint.postgres.Freshness;
import dev.meshkeep.checkpoint.postgres.PostgresReader;
import dev.meshkeep.checkpoint.postgres.Projection;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.embedded.PostgresServer;
import dev.meshkeep.history.replay.LogPast;
import dev.meshkeep.history.replay.Past;
import dev.meshkeep.history.replay.Selection;
import dev.meshkeep.history.replay.World;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Save;
import dev.meshkeep.schemas.event.Transaction;
import dev.meshkeep.schemas.event.TransactionMember;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The projection through absences, and the past as it and Kafka tell it. */
class ProjectionTest {
    private static LiveMesh mesh;

    private Database database;
    private Freshness freshness;
    private Projection projection;

    @BeforeAll
    static void startMesh() {
        mesh = new LiveMesh(2);
        mesh.start();
    }

    @AfterAll
    static void stopMesh() throws Exception {
        mesh.close();
    }

    @BeforeEach
    void project() {
        projectInto(PostgresServer.shared().createDatabase());
    }

    private void projectInto(String url) {
        database = mesh.own(new Database(url, mesh.config().topics()));
        freshness = mesh.own(new Freshness(database, mesh.config(), mesh.requester()));
        projection = Projection.start(database, mesh.config());
        catchUp();
    }

    @AfterEach
    void stopProjecting() {
        projection.close();
    }

    @Test
    void noStoreShowsHalfOfAnAtomicSaveOrWhatWasBuiltOnIt() {
        RawWorker worker = mesh.worker("w1");
        for (String key : List.of("t/a", "t/b", "t/c")) worker.send(key, Entities.create(holding(0)));
        Transaction first = trade(worker, 6, "t/a", "t/b");
        Transaction second = trade(worker, 8, "t/a", "t/c");
        // The partition of t/b is late, while the others go on.
        worker.send("t/a", new Save(1L, false, false, "", first, holding(1)));
        worker.send("t/a", Entities.save(1, holding(2)));
        worker.send("t/a", new Save(1L, false, false, "", second, holding(3)));
        worker.send("t/c", new Save(1L, false, false, "", second, holding(3)));
        assertThat(worker.settle()).isEmpty();
        long tornMs = mark();
        Map<String, Integer> before = Map.of("t/a", 0, "t/b", 0, "t/c", 0);
        assertThat(statesOf(new LogPast(mesh.config()).now(Selection.ALL), "t/"))
                .isEqualTo(before);
        assertThat(statesOf(new LogPast(mesh.config()).now(Selection.of("t/c", null, null)), ""))
                .isEqualTo(Map.of("t/c", 0));
        assertThat(statesOf(DatabaseWorld.now(database), "t/")).isEqualTo(before);

        worker.send("t/b", new Save(1L, false, false, "", first, holding(1)));
        assertThat(worker.settle()).isEmpty();
        long wholeMs = mark();
        for (Past past : List.of(new LogPast(mesh.config()), new DatabasePast(freshness))) {
            assertThat(statesOf(past.at(tornMs), "t/")).as(past.source()).isEqualTo(before);
            assertThat(statesOf(past.at(wholeMs), "t/"))
                    .as(past.source())
                    .isEqualTo(Map.of("t/a", 3, "t/b", 1, "t/c", 3));
        }
    }

    @Test
    void aRollbackIsLeftOutWithWhatWasBuiltOnItUntilItIsKnownToBeWhole() {
        mesh.store(Map.of("back/payee", holding(9), "back/payer", holding(1), "back/other", holding(0)));
        Edit refund = Entities.edit(holding(5));
        refund.setReason(Version.ROLLBACK_REASON + "noon");
        mesh.requester().ask("back/payer", refund).join();
        catchUp();
        Map<String, Integer> before = Map.of("back/payee", 9, "back/payer", 1, "back/other", 0);
        assertThat(statesOf(DatabaseWorld.now(database), "back/")).isEqualTo(before);

        UnconfirmedRollbacks.confirm(freshness, () -> () -> false);
        mesh.requester().ask("back/payee", refund).join();
        mesh.store(Map.of("back/payee", holding(6)));
        catchUp();
        assertThat(statesOf(DatabaseWorld.now(database), "back/")).isEqualTo(before);

        UnconfirmedRollbacks.confirm(freshness, () -> () -> true);
        assertThat(statesOf(DatabaseWorld.now(database), "back/"))
                .isEqualTo(Map.of("back/payee", 6, "back/payer", 5, "back/other", 0));
    }

    @Test
    void aWorkersSaveAtTheSizeLimitArrivesWhole() {
        byte[] state = new byte[Limits.DEFAULT_MAX_STATE_BYTES];
        new Random(3).nextBytes(state);
        RawWorker worker = mesh.worker("w2");
        worker.send("largest", Entities.create(Entities.in("c", state)));
        assertThat(worker.settle()).isEmpty();
        assertThat(new PostgresReader(freshness)
                        .get("largest")
                        .orElseThrow()
                        .record()
                        .getEntity()
                        .getState())
                .isEqualTo(ByteBuffer.wrap(state));
    }

    @Test
    void aProjectionThatWasAwayLongerThanDeletesAreKeptIsBuiltAgain() {
        mesh.store(Map.of("away/a", holding(1), "away/b", holding(1)));
        catchUp();
        projection.close();
        // As if Kafka had dropped every trace of this one.
        database.transact(sql -> sql.update("update entity set key = 'away/expired' where key = 'away/b'")
                + sql.update("update projection set synced_at_ms = 1"));
        mesh.store(Map.of("away/a", holding(2)));

        projection = Projection.start(database, mesh.config());
        catchUp();
        assertThat(statesOf(DatabaseWorld.now(database), "away/")).isEqualTo(Map.of("away/a", 2, "away/b", 1));
    }

    @Test
    void afterAFailoverToAReplicaThatWasBehindTheGapIsFilled() {
        mesh.store(Map.of("replica/a", holding(1)));
        catchUp();
        database.transact(sql -> sql.update("create table replicated as select * from progress"));
        mesh.store(Map.of("replica/b", holding(1)));
        catchUp();

        database.transact(sql -> sql.update("update projection set writer = writer")
                + sql.update("delete from entity where key = 'replica/b'")
                + sql.update("delete from progress")
                + sql.update("insert into progress select * from replicated"));
        mesh.store(Map.of("replica/c", holding(1)));
        catchUp();

        assertThat(statesOf(DatabaseWorld.now(database), "replica/"))
                .containsOnlyKeys("replica/a", "replica/b", "replica/c");
    }

    @Test
    void itWorksBehindATransactionPooler(@TempDir Path folder) throws IOException {
        projection.close();
        mesh.store(Map.of("pooled/a", holding(1)));
        try (Pooler pooler = new Pooler(PostgresServer.shared().createDatabase(), folder)) {
            projectInto(pooler.url());

            assertThat(statesOf(DatabaseWorld.now(database), "pooled/")).isEqualTo(Map.of("pooled/a", 1));
            assertThat(database.<Long>transact(
                            sql -> sql.number("select count(*) from pg_tables where schemaname = 'public'")))
                    .isZero();
            projection.close();
        }
    }

    @Test
    void aWriterThatWasLastSeenInTheFutureIsReplaced() {
        projection.close();
        database.transact(
                sql -> sql.update("update projection set writer = 7, writer_seen_at = now() + interval '2 hours'"));
        mesh.store(Map.of("future/a", holding(1)));

        projection = Projection.start(database, mesh.config());
        catchUp();

        assertThat(statesOf(DatabaseWorld.now(database), "future/")).containsOnlyKeys("future/a");
    }

    @Test
    void aClockThatIsAheadOfTheLogPrunesNothing() {
        for (int state = 1; state <= 3; state++) mesh.store(Map.of("ahead/a", holding(state)));
        catchUp();
        long dayMs = Duration.ofDays(1).toMillis();
        database.transact(sql -> sql.update("update history set logged_at_ms = logged_at_ms - ?", dayMs));
        mesh.store(Map.of("ahead/a", holding(4)));
        catchUp();

        HistoryUpkeep.prune(database, System.currentTimeMillis() + 30 * dayMs, Duration.ofDays(7));

        assertThat(new DatabasePast(freshness).versionsOf("ahead/a", Long.MAX_VALUE, 10))
                .hasSize(4);
    }

    @Test
    void libpqsOptionsChooseTheServer() {
        String url = PostgresServer.shared().createDatabase().substring("jdbc:".length());
        try (Database primary = new Database(
                        url + "&target_session_attrs=read-write&application_name=x",
                        mesh.config().topics());
                Database standby = new Database(
                        url + "&target_session_attrs=standby", mesh.config().topics())) {
            assertThatThrownBy(standby::hasProjection).hasMessageContaining("secondary");
            assertThat(primary.<List<String>>transact(
                            sql -> sql.list("show application_name", row -> row.getString(1))))
                    .containsExactly("x");
        }
        assertThatThrownBy(() -> DatabaseUrl.jdbc(url + "&target_session_attrs=master"))
                .hasMessageContainingAll("target_session_attrs", "read-write");
    }

    @Test
    void aStandbyTakesOverFromTheWriter() {
        Projection writer = projection;
        projection = Projection.start(database, mesh.config());
        mesh.store(Map.of("two/a", holding(1)));
        writer.close();
        mesh.store(Map.of("two/a", holding(2)));
        catchUp();
        assertThat(new DatabasePast(freshness).versionsOf("two/a", Long.MAX_VALUE, 10))
                .extracting(version -> version.record().getVersion())
                .containsExactly(2L, 1L);
    }

    @Test
    void pruningKeepsTheLastOldVersionOfWhatStillExists() {
        for (int state = 1; state <= 3; state++)
            mesh.store(Map.of("old/kept", holding(state), "old/gone", holding(state)));
        mesh.requester().ask("old/gone", Entities.edit(null)).join();
        catchUp();
        long dayMs = Duration.ofDays(1).toMillis();
        database.transact(sql -> sql.update("update history set logged_at_ms = logged_at_ms - ?", 9 * dayMs));
        mesh.store(Map.of("old/kept", holding(4)));
        catchUp();

        long weekAgoMs = System.currentTimeMillis() - 7 * dayMs;
        HistoryUpkeep.prune(database, System.currentTimeMillis(), Duration.ofDays(7));
        DatabasePast past = new DatabasePast(freshness);
        assertThat(past.versionsOf("old/kept", Long.MAX_VALUE, 10))
                .extracting(version -> version.record().getVersion())
                .containsExactly(4L, 3L);
        assertThat(past.versionsOf("old/gone", Long.MAX_VALUE, 10)).isEmpty();
        assertThat(statesOf(past.at(weekAgoMs), "old/")).isEqualTo(Map.of("old/kept", 3));
    }

    @Test
    void anAddressIsTakenAsHostingServicesWriteItAndNeverRepeated() {
        assertThat(DatabaseUrl.jdbc(" postgres://me:p@ss+w%2Frd@db:5433/game?sslmode=require\n"))
                .isEqualTo("jdbc:postgresql://db:5433/game?user=me&password=p%40ss%2Bw%2Frd&sslmode=require");
        assertThatThrownBy(() -> DatabaseUrl.jdbc("mysql://me:secret@db/game"))
                .hasMessageContaining("postgres://")
                .hasMessageNotContaining("secret");
    }

    private void catchUp() {
        await().atMost(LiveMesh.PATIENCE)
                .pollDelay(Duration.ZERO)
                .ignoreException(UnavailableException.class)
                .until(() -> freshness.read(true, sql -> true));
    }

    private long mark() {
        catchUp();
        long nowMs = System.currentTimeMillis();
        await().until(() -> System.currentTimeMillis() > nowMs);
        return nowMs;
    }

    private static Transaction trade(RawWorker worker, long sequence, String... keys) {
        return new Transaction(
                "trade",
                worker.incarnation(),
                sequence,
                Stream.of(keys).map(key -> new TransactionMember(key, 1L)).toList());
    }

    private static Entity holding(int state) {
        return Entities.in("c", new byte[] {(byte) state});
    }

    private static Map<String, Integer> statesOf(World world, String prefix) {
        Map<String, Integer> states = new HashMap<>();
        try (world) {
            world.only(row -> row.key().startsWith(prefix))
                    .forEach(row ->
                            states.put(row.key(), (int) row.entity().getState().get(0)));
        }
        return states;
    }
}
