package dev.meshkeep.server.tools;

import dev.meshkeep.checkpoint.log.QuarantineCount;
import dev.meshkeep.checkpoint.postgres.Database;
import dev.meshkeep.checkpoint.postgres.ProjectionWatch;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.history.archive.Archive;
import dev.meshkeep.history.editing.Destinations;
import dev.meshkeep.history.postgres.DatabasePast;
import dev.meshkeep.history.replay.Erasures;
import dev.meshkeep.history.replay.LogPast;
import dev.meshkeep.history.replay.Past;
import dev.meshkeep.history.replay.Present;
import dev.meshkeep.history.rollback.RollbackTimes;
import dev.meshkeep.history.rollback.Rollbacks;
import dev.meshkeep.history.snapshot.Snapshots;
import dev.meshkeep.history.versions.DeclaredSchemas;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.server.store.QueryRoutes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * What the tools work with.
 *
 * @param audit the last lines of the audit trail, newest first
 */
public record Toolbox(
        MeshConfig config,
        WorldReader reader,
        QueryRoutes queries,
        Present present,
        int maxStateBytes,
        DeclaredSchemas declaredSchemas,
        Destinations destinations,
        Rollbacks rollbacks,
        RollbackTimes rollbackTimes,
        QuarantineCount quarantined,
        Snapshots snapshots,
        Optional<Postgres> postgres,
        IntFunction<List<String>> audit) {

    /** The projection, where a database is set. */
    public record Postgres(Database database, DatabasePast past, ProjectionWatch watch) {}

    Requester requester() {
        return present.requester();
    }

    LogPast log() {
        return new LogPast(config);
    }

    /** Every store of the past, once what is in the log has been judged. */
    Archive archive() {
        return archiveOf(config, present, snapshots, postgres);
    }

    public static Archive archiveOf(
            MeshConfig config, Present present, Snapshots snapshots, Optional<Postgres> postgres) {
        present.commit();
        List<Past> pasts = new ArrayList<>(List.of(LogPast.beside(present, config)));
        postgres.ifPresent(it -> pasts.add(it.past()));
        return new Archive(pasts, snapshots.folder(), () -> Erasures.read(config));
    }
}
