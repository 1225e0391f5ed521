package dev.meshkeep.server.service;

import dev.meshkeep.checkpoint.log.FieldCatalogs;
import dev.meshkeep.checkpoint.log.Members;
import dev.meshkeep.checkpoint.log.QuarantineCount;
import dev.meshkeep.checkpoint.postgres.Database;
import dev.meshkeep.checkpoint.postgres.Freshness;
import dev.meshkeep.checkpoint.postgres.PostgresReader;
import dev.meshkeep.checkpoint.postgres.Projection;
import dev.meshkeep.checkpoint.postgres.ProjectionWatch;
import dev.meshkeep.checkpoint.postgres.SchemaTable;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.checkpoint.request.NoteSweep;
import dev.meshkeep.checkpoint.request.Procedures;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.history.editing.Destinations;
import dev.meshkeep.history.erasure.ErasureUpkeep;
import dev.meshkeep.history.postgres.DatabasePast;
import dev.meshkeep.history.postgres.HistoryUpkeep;
import dev.meshkeep.history.postgres.UnconfirmedRollbacks;
import dev.meshkeep.history.replay.Erasures;
import dev.meshkeep.history.replay.Present;
import dev.meshkeep.history.rollback.Orders;
import dev.meshkeep.history.rollback.RollbackTimes;
import dev.meshkeep.history.rollback.Rollbacks;
import dev.meshkeep.history.snapshot.SnapshotFolder;
import dev.meshkeep.history.snapshot.Snapshots;
import dev.meshkeep.history.versions.DeclaredSchemas;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.server.data.AuditFile;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.server.http.AuditEntry;
import dev.meshkeep.server.settings.Keys;
import dev.meshkeep.server.settings.Settings;
import dev.meshkeep.server.store.QueryRoutes;
import dev.meshkeep.server.store.StoreRoutes;
import dev.meshkeep.server.tools.ToolRoutes;
import dev.meshkeep.server.tools.Toolbox;
import dev.meshkeep.server.watch.Streams;
import dev.meshkeep.server.watch.WatchRoutes;
import io.javalin.http.HttpStatus;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** The ways into the stored world: the store API, the tools, the PostgreSQL projection and snapshots. */
final class ToolsWiring {
    private static final Duration WATCH_EVERY = Duration.ofSeconds(1);
    private static final Duration UPKEEP_EVERY = Duration.ofSeconds(10);
    private static final Duration SWEEP_EVERY = Duration.ofMinutes(1);
    private static final long SNAPSHOT_HEADROOM_BYTES = 512 << 20;

    private final Settings settings;
    private final boolean readsFromPostgres;

    ToolsWiring(Settings settings) {
        this.settings = settings;
        readsFromPostgres = settings.get(Keys.READS).equals("postgres");
        if (settings.find(Keys.DATABASE).isEmpty() && readsFromPostgres) {
            throw new UserError("reads=postgres needs a database; pass --database");
        }
    }

    /** Returns what answers this instance's reads. */
    WorldReader start(
            ServiceContext context, Parts parts, StoreAccess store, boolean projects, StoreRoutes.Clearing clearing) {
        MeshConfig config = context.config();
        Optional<Database> database =
                settings.find(Keys.DATABASE).map(url -> parts.own(new Database(url, config.topics())));
        if (projects) project(database.orElseThrow(), context, parts);
        Optional<ProjectionWatch> watch = database.map(it -> watch(it, context, parts));

        Requester requester = store.requester();
        Optional<Freshness> freshness = database.map(it -> parts.own(new Freshness(it, config, requester)));
        WorldReader reader = readsFromPostgres ? new PostgresReader(freshness.orElseThrow()) : store.reader();
        int maxStateBytes = Math.toIntExact(settings.get(Keys.MAX_STATE_SIZE));
        AuditFile audit = new AuditFile(context.folder());
        parts.serve(router -> router.auditAhead(audit::append));
        DeclaredSchemas declaredSchemas = parts.own(new DeclaredSchemas(config));
        parts.serve(new StoreRoutes(
                reader,
                store.isReady(),
                requester,
                maxStateBytes,
                () -> declaredSchemas.refreshed().catalog(),
                clearing));
        FieldCatalogs fields = parts.own(new FieldCatalogs(config));
        QueryRoutes queries = new QueryRoutes(store.reader(), fields::current);
        parts.serve(queries);
        serveWatches(config, fields, parts);
        MessageMetrics.start(requester, parts);
        parts.own(new PeriodicTasks()).every(SWEEP_EVERY, "sweep the idempotency keys", () -> {
            if (store.isReady().getAsBoolean()) sweepNotes(requester);
        });
        Present present = new Present(store.reader(), requester);
        RollbackTimes rollbackTimes = new RollbackTimes(config, parts.own(new Orders(config)));
        if (projects) confirmRollbacks(freshness.orElseThrow(), rollbackTimes, parts);
        Snapshots snapshots = snapshots(context, present, rollbackTimes, parts);
        Optional<Toolbox.Postgres> postgres = database.map(
                it -> new Toolbox.Postgres(it, new DatabasePast(freshness.orElseThrow()), watch.orElseThrow()));
        Rollbacks rollbacks = new Rollbacks(
                config,
                reader,
                requester,
                rollbackTimes.orders(),
                () -> Toolbox.archiveOf(config, present, snapshots, postgres));
        finishRollbacks(rollbacks, audit.andThen(parts.actions()), parts);
        parts.serve(new ToolRoutes(new Toolbox(
                config,
                reader,
                queries,
                present,
                maxStateBytes,
                declaredSchemas,
                parts.own(new Destinations(config, reader)),
                rollbacks,
                rollbackTimes,
                parts.own(new QuarantineCount(config)),
                snapshots,
                postgres,
                limit -> AuditFile.newest(context.folder().paths(), limit))));
        return reader;
    }

    private static void sweepNotes(Requester requester) {
        long nowMs = UnavailableException.await(requester.logTime());
        for (int partition = 0; partition < requester.partitions(); ) {
            if (!Procedures.run(NoteSweep.onePage(partition, nowMs), requester)) partition++;
        }
    }

    private void serveWatches(MeshConfig config, FieldCatalogs fields, Parts parts) {
        Streams streams = parts.own(new Streams(config, settings.get(Keys.WATCH_MEMORY)));
        parts.own(new PeriodicTasks()).every(Streams.TIDY_EVERY, "tidy the watches", streams::tidy);
        parts.serve(new WatchRoutes(streams, parts.own(new Members(config)), fields::current));
        parts.metrics()
                .of(() -> streams)
                .gauge("watch.streams", "Streams that are being read or can be resumed", Streams::count)
                .gauge("watch.memory.bytes", "Memory that the streams' entities take", Streams::bytes);
    }

    private static void finishRollbacks(Rollbacks rollbacks, Consumer<AuditEntry> audit, Parts parts) {
        PeriodicTasks periodicTasks = parts.own(new PeriodicTasks());
        periodicTasks.every(Rollbacks.LOOK_EVERY, "keep the lead of a rollback", rollbacks::beat);
        periodicTasks.every(
                Rollbacks.LOOK_EVERY,
                "finish a rollback",
                () -> rollbacks.finishAbandoned((order, outcome) -> audit.accept(new AuditEntry(
                        System.currentTimeMillis(),
                        order.getBy(),
                        "",
                        "POST /api/tools/rollback",
                        Rollbacks.describe(Orders.selectionOf(order), order.getTo(), order.getPartners())
                                + ", after an interruption"
                                + (outcome.applied() ? "" : "; nothing was rolled back: " + outcome.whyNot()),
                        (outcome.applied() ? HttpStatus.OK : HttpStatus.CONFLICT).getCode()))));
    }

    private void project(Database database, ServiceContext context, Parts parts) {
        MeshConfig config = context.config();
        parts.own(Projection.start(database, config));
        Duration kept = settings.get(Keys.DATABASE_HISTORY);
        LongSupplier clock = context.clocks().forExpiryAfter(kept);
        DeclaredSchemas declaredSchemas = parts.own(new DeclaredSchemas(config));
        SchemaTable schemas = new SchemaTable(database);
        parts.own(new PeriodicTasks())
                .every(
                        WATCH_EVERY,
                        "copy the schemas to PostgreSQL",
                        () -> schemas.update(declaredSchemas.refreshed().catalog()));
        parts.own(new PeriodicTasks()).every(UPKEEP_EVERY, "tidy the history in PostgreSQL", () -> {
            HistoryUpkeep.erase(database, Erasures.read(config));
            HistoryUpkeep.prune(database, clock.getAsLong(), kept);
        });
    }

    private static void confirmRollbacks(Freshness freshness, RollbackTimes rollbacks, Parts parts) {
        parts.own(new PeriodicTasks())
                .every(
                        WATCH_EVERY,
                        "confirm that PostgreSQL has each rollback whole",
                        () -> UnconfirmedRollbacks.confirm(freshness, rollbacks::noneFromNow));
    }

    private static ProjectionWatch watch(Database database, ServiceContext context, Parts parts) {
        ProjectionWatch watch = parts.own(
                new ProjectionWatch(database, context.config(), context.topics().partitions()));
        parts.own(new PeriodicTasks()).every(WATCH_EVERY, "tell how far PostgreSQL is behind", watch::look);
        parts.cards().put("postgres", watch::last);
        parts.metrics()
                .of(watch::last)
                .gauge(
                        "postgres.following",
                        "Whether the projection is built and reachable",
                        status -> status.state().equals("following") ? 1 : 0)
                .gauge("postgres.lag", "Records of the log that the projection has yet to apply", status ->
                        (double) status.behind())
                .gauge(
                        "postgres.lag.seconds",
                        "The time since the projection last had the whole log",
                        status -> secondsSince(status.syncedAt()));
        return watch;
    }

    private Snapshots snapshots(ServiceContext context, Present present, RollbackTimes rollbacks, Parts parts) {
        MeshConfig config = context.config();
        SnapshotFolder folder = new SnapshotFolder(
                settings.find(Keys.SNAPSHOT_FOLDER)
                        .orElse(context.folder().paths().snapshots())
                        .toAbsolutePath(),
                config.topics().mesh());
        Snapshots snapshots = new Snapshots(
                config,
                present,
                rollbacks::noneFromNow,
                folder,
                settings.get(Keys.SNAPSHOT_KEEP),
                settings.get(Keys.DISK_RESERVE) + SNAPSHOT_HEADROOM_BYTES);
        PeriodicTasks periodicTasks = parts.own(new PeriodicTasks());
        ErasureUpkeep upkeep = new ErasureUpkeep(config, present.requester(), snapshots, erasures -> {
            parts.actions().erase(erasures);
            new AuditFile(context.folder()).erase(erasures);
        });
        periodicTasks.every(UPKEEP_EVERY, "finish an erasure", upkeep::run);
        Duration period = settings.get(Keys.SNAPSHOT_EVERY);
        if (period.isZero()) return snapshots;

        AtomicLong lastAt = new AtomicLong();
        periodicTasks.every(Collections.min(List.of(period, UPKEEP_EVERY)), "take a snapshot", () -> {
            lastAt.set(snapshots.lastTakenAt().orElse(0));
            if (lastAt.get() != 0 && Math.abs(System.currentTimeMillis() - lastAt.get()) >= period.toMillis())
                lastAt.set(snapshots.take().origin().asOf());
        });
        parts.metrics()
                .of(lastAt::get)
                .gauge("snapshot.age.seconds", "The time since the last snapshot", ToolsWiring::secondsSince);
        return snapshots;
    }

    private static double secondsSince(long timeMs) {
        return timeMs == 0 ? Double.NaN : Math.max(0, System.currentTimeMillis() - timeMs) / 1e3;
    }
}
