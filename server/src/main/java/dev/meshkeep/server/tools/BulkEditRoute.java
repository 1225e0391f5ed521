package dev.meshkeep.server.tools;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.request.Procedures;
import dev.meshkeep.history.editing.BulkEdit;
import dev.meshkeep.history.editing.BulkEdit.Outcome;
import dev.meshkeep.history.editing.FieldEdits;
import dev.meshkeep.query.engine.FieldCatalog;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.server.http.AuditEntry;
import dev.meshkeep.server.http.Caller;
import dev.meshkeep.server.store.QueryRoutes;
import dev.meshkeep.state.SchemaCatalog;
import io.javalin.http.Context;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One batch of a bulk edit. The caller lists the entities and keeps the journal; the filter is in the parameters. */
final class BulkEditRoute {
    /** @param job with the batch's number, it names a request that may come again */
    record Body(
            @Nullable String job,
            int batch,
            @Nullable List<BulkEdit.Target> targets,
            @Nullable Map<String, Object> fields,
            @Nullable List<String> remove,
            @Nullable Map<String, BigDecimal> add,
            boolean force,
            @Nullable String reason,
            boolean dryRun) {}

    private static final int MAX_TARGETS = 1_000;
    private static final int REMEMBERED_BATCHES = 64;

    /** Each waits for its verdict, which for an entity in play takes a frame of its worker. */
    private static final int AT_ONCE = 64;

    private final Toolbox tools;
    private final ThreadPoolExecutor threads =
            new ThreadPoolExecutor(AT_ONCE, AT_ONCE, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> {
                Thread thread = new Thread(work, "meshkeep-edit");
                thread.setDaemon(true);
                return thread;
            });

    /** A caller that died during a batch asks again without targets, and learns exactly what became of it. */
    private final Map<String, List<CompletableFuture<Outcome>>> batches = new LinkedHashMap<>();

    BulkEditRoute(Toolbox tools) {
        this.tools = tools;
        threads.allowCoreThreadTimeOut(true);
    }

    void handle(Context request) throws IOException {
        long deadlineNanos = System.nanoTime() + BulkEdit.LONGEST_BATCH.toNanos();
        Body body = Inputs.body(request, Body.class);
        List<BulkEdit.Target> targets = Inputs.required("targets", body.targets());
        if (targets.size() > MAX_TARGETS)
            throw new IllegalArgumentException(
                    "there are %d targets, over the limit of %d".formatted(targets.size(), MAX_TARGETS));
        if (targets.stream()
                        .map(target -> Limits.checkKey(
                                "key", Inputs.required("each target's key", target == null ? null : target.key())))
                        .distinct()
                        .count()
                < targets.size()) throw new IllegalArgumentException("a key is among the targets twice");
        String job = Limits.checkKey("job", Inputs.required("job", body.job()));
        String reason = "%s [edit %s]"
                .formatted(Objects.requireNonNullElse(body.reason(), ""), job)
                .strip();
        BulkEdit edit = editOf(request, body, reason);
        AuditEntry.describe(
                request,
                "%s%d entities of %s: %s"
                        .formatted(
                                body.dryRun() ? "a dry run on " : "", targets.size(), request.queryString(), reason));
        AuditEntry.begin(request);
        UnavailableException.await(tools.requester().barrier());
        List<Outcome> outcomes = body.dryRun()
                ? targets.stream().map(target -> edit.preview(target.key())).toList()
                : start(job + "/" + body.batch(), edit, targets, () -> System.nanoTime() - deadlineNanos < 0).stream()
                        .map(CompletableFuture::join)
                        .toList();
        request.json(Map.of("outcomes", outcomes));
    }

    private BulkEdit editOf(Context request, Body body, String reason) {
        Inputs.required("type", request.queryParam("type"));
        SchemaCatalog catalog = tools.declaredSchemas().refreshed().catalog();
        BulkEdit.Job job = new BulkEdit.Job(
                new FieldCatalog(catalog).compile(QueryRoutes.queryOf(request)),
                FieldEdits.of(
                        Changes.orNone(body.fields()),
                        Changes.orNone(body.remove()),
                        Changes.orNone(body.add()),
                        Map.of()),
                body.force(),
                Caller.of(request).name(),
                reason);
        return new BulkEdit(
                job, tools.queries().store(), catalog, tools.requester().partitions(), tools.maxStateBytes());
    }

    private synchronized List<CompletableFuture<Outcome>> start(
            String batch, BulkEdit edit, List<BulkEdit.Target> targets, BooleanSupplier isInTime) {
        if (targets.isEmpty()) return batches.getOrDefault(batch, List.of());
        List<CompletableFuture<Outcome>> outcomes = batches.computeIfAbsent(
                batch,
                unused -> targets.stream()
                        .map(target -> start(edit, target, isInTime))
                        .toList());
        if (batches.size() > REMEMBERED_BATCHES)
            batches.remove(batches.keySet().iterator().next());
        return outcomes;
    }

    private CompletableFuture<Outcome> start(BulkEdit edit, BulkEdit.Target target, BooleanSupplier isInTime) {
        return CompletableFuture.supplyAsync(
                        () -> Procedures.run(edit.edit(target, isInTime), tools.requester()), threads)
                .exceptionally(failure ->
                        new Outcome(target.key(), BulkEdit.Result.UNKNOWN, String.valueOf(failure.getMessage())));
    }
}
