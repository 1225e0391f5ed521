package dev.meshkeep.server.tools;

import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.history.replay.Erasures;
import dev.meshkeep.history.replay.Versions;
import dev.meshkeep.history.snapshot.SnapshotVersions;
import dev.meshkeep.history.versions.History;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.StoredMessage;
import dev.meshkeep.server.http.HttpError;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The tools' reads of what an entity or a message has been. */
record Pasts(Toolbox tools) {

    static boolean readsSnapshots(Context request) {
        return "snapshots".equals(request.queryParam("source"));
    }

    void history(Context request) {
        String after = Objects.requireNonNullElse(request.queryParam("after"), "");
        History.Wanted wanted = new History.Wanted(
                Inputs.key(request, "key"),
                after.isEmpty()
                        ? History.Cursor.until(
                                Objects.requireNonNullElse(Inputs.time(request, "until"), Long.MAX_VALUE))
                        : History.Cursor.parse(after),
                Inputs.limit(request, 20, History.MAX_VERSIONS),
                request.queryParamAsClass("movement", Boolean.class).getOrDefault(true),
                request.queryParam("field"));
        Versions source = sourceOf(request);
        request.json(History.of(
                wanted,
                source,
                Erasures.read(tools.config()),
                tools.declaredSchemas().refreshed()::stateOf));
    }

    /** A message as it last was, with the time at which it was handled or otherwise ended. */
    void message(Context request) {
        String key = MessageRecords.keyOf(Inputs.key(request, "to"), Inputs.key(request, "id"));
        Versions source = sourceOf(request);
        // Asking for more versions than there are would read the whole log.
        List<Version> versions = source.versionsOf(key, Long.MAX_VALUE, 1);
        if (versions.stream().anyMatch(Version::isDeleted)) versions = source.versionsOf(key, Long.MAX_VALUE, 2);
        HttpError gone = new HttpError(HttpStatus.NOT_FOUND, "this message is no longer kept");
        Version last = versions.stream()
                .filter(version -> !version.isDeleted())
                .findFirst()
                .orElseThrow(() -> gone);
        StoredMessage stored = MessageRecords.messageOf(last.record().getEntity());
        Erasures erasures = Erasures.read(tools.config());
        if (erasures.cover(key, last.loggedAt())
                || erasures.cover(stored.getMessage().getFrom(), stored.getSentAt())) throw gone;
        boolean hasEnded = versions.get(0).isDeleted() || !MessageRecords.isOpen(stored);
        request.json(new MessageViews(tools.declaredSchemas().refreshed()::stateOf)
                .of(stored)
                .put("endedAt", hasEnded ? Long.valueOf(versions.get(0).loggedAt()) : null));
    }

    /** PostgreSQL reaches further back, so it answers while it can. */
    private Versions sourceOf(Context request) {
        if (readsSnapshots(request))
            return new SnapshotVersions(tools.snapshots().folder());
        UnavailableException.await(tools.requester().barrier());
        String source = request.queryParam("source");
        Optional<Toolbox.Postgres> postgres = tools.postgres();
        if (source == null) {
            return postgres.filter(it -> it.watch().look().state().equals("following"))
                    .<Versions>map(Toolbox.Postgres::past)
                    .orElseGet(tools::log);
        }
        if (source.equals("kafka")) return tools.log();
        return postgres.filter(it -> source.equals("postgres"))
                .orElseThrow(() -> new IllegalArgumentException(
                        "the source must be kafka, snapshots or, with a database, postgres"))
                .past();
    }
}
