package dev.meshkeep.ops.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.history.editing.BulkEdit;
import dev.meshkeep.history.editing.BulkEdit.Outcome;
import dev.meshkeep.history.editing.BulkEdit.Result;
import dev.meshkeep.history.editing.BulkEdit.Target;
import dev.meshkeep.ops.cli.Json;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.ops.cli.Table;
import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.query.engine.QueryJson;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.transport.Retry;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;

/** An edit of all that a filter matches: a listing, a dry run, and then batches that a journal keeps track of. */
final class EditJob {
    private static final int MAX_ENTITIES = 5_000_000;
    private static final int BATCH = 256;
    private static final int SHOWN = 10;
    private static final Duration BATCH_IS_OVER = BulkEdit.LONGEST_BATCH.multipliedBy(2);

    /** @param sample what would become of the first few */
    record DryRun(long matches, long unreadable, long notUpgraded, List<Outcome> sample) {}

    /** @param problems the entities that are unchanged against the plan, or in doubt */
    record Report(long edited, long skipped, List<Outcome> problems, String journal) {}

    private final ServiceClient service;
    private final Output output;
    private long unreadable;
    private long notUpgraded;

    EditJob(ServiceClient service, Output output) {
        this.service = service;
        this.output = output;
    }

    /** @param confirmation null for a dry run alone */
    int start(
            Map<String, Object> filter,
            Map<String, Object> changes,
            @Nullable Confirmation confirmation,
            @Nullable Path file)
            throws IOException {
        EditJournal.Plan plan = new EditJournal.Plan(
                EditJournal.FORMAT,
                worldId(),
                UUID.randomUUID().toString().substring(0, 13),
                filter,
                changes,
                list(filter));
        DryRun dryRun = new DryRun(
                plan.targets().size(),
                unreadable,
                notUpgraded,
                send(plan, 0, plan.targets().stream().limit(SHOWN).toList(), true));
        if (confirmation == null || plan.targets().isEmpty()) {
            output.result(dryRun, out -> print(dryRun, out));
            return ExitCode.OK;
        }
        if (!output.isJson()) output.result(dryRun, out -> print(dryRun, out));
        if (dryRun.sample.stream().allMatch(outcome -> outcome.result() == Result.FAILED))
            throw new UserError("nothing was changed: " + dryRun.sample.get(0).detail());
        confirmation.require(() -> "this changes %d entities".formatted(dryRun.matches), "edit");
        Path journal = file == null ? Path.of("edit-%s.journal".formatted(plan.job())) : file;
        EditJournal.create(journal, plan);
        output.progress("If this is interrupted, go on with: meshkeep edit --resume " + journal);
        return run(journal);
    }

    int run(Path file) throws IOException {
        try (EditJournal journal = EditJournal.open(file);
                Progress progress =
                        new Progress("Editing", journal.plan().targets().size())) {
            if (!worldId().equals(journal.plan().world()))
                throw new UserError(
                        "%s is the journal of another world; give the --url or --data with which the edit began"
                                .formatted(file));
            if (journal.hasOpenBatch()) settleOpenBatch(journal);
            List<Target> left = journal.unsettled();
            for (int from = 0; from < left.size(); from += BATCH) {
                progress.show(journal.plan().targets().size() - left.size() + from);
                List<Target> batch = left.subList(from, Math.min(left.size(), from + BATCH));
                journal.begin(batch);
                journal.end(send(journal.plan(), journal.batches(), batch, false));
            }
            progress.close();
            Report report = new Report(
                    journal.count(Result.EDITED), journal.count(Result.SKIPPED), journal.problems(), file.toString());
            output.result(report, out -> print(report, out));
            return report.problems.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
        }
    }

    /** The instance that ran it remembers what became of it. If this is another, that one may still be at it. */
    private void settleOpenBatch(EditJournal journal) throws IOException {
        List<Outcome> remembered = send(journal.plan(), journal.batches(), List.of(), false);
        long waitMs = Math.min(
                BATCH_IS_OVER.toMillis(),
                journal.lastBegunAtMs() + BATCH_IS_OVER.toMillis() - System.currentTimeMillis());
        if (remembered.isEmpty() && waitMs > 0) {
            output.progress("Waiting %d s, until the batch that was interrupted has surely ended..."
                    .formatted(waitMs / 1_000 + 1));
            Retry.every(Duration.ofMillis(100))
                    .within(Duration.ofMillis(waitMs))
                    .until(() -> false);
        }
        journal.end(remembered);
    }

    private String worldId() {
        return service.get(StoreCommand.TOOLS + "world").path("id").asText();
    }

    private List<Target> list(Map<String, Object> filter) {
        List<Target> targets = new ArrayList<>();
        Map<String, Object> parameters = new LinkedHashMap<>(filter);
        parameters.putAll(Map.of("select", ".key", "limit", EntityQuery.MAX_LIMIT));
        try (Progress progress = new Progress("Listing", Progress.UNKNOWN)) {
            while (!"".equals(parameters.get("after"))) {
                JsonNode page = service.get(ServiceClient.withQuery(QueryJson.PATH, parameters));
                page.path("rows")
                        .forEach(row -> targets.add(new Target(
                                row.path("key").asText(), row.path("version").asLong(), false)));
                if (targets.size() > MAX_ENTITIES)
                    throw new UserError("over %d entities match; edit them in parts".formatted(MAX_ENTITIES));
                unreadable = Math.max(unreadable, page.path("unreadable").asLong());
                notUpgraded = Math.max(notUpgraded, page.path("notUpgraded").asLong());
                parameters.put("after", page.path("after").asText());
                progress.show(targets.size());
            }
        }
        return targets;
    }

    private List<Outcome> send(EditJournal.Plan plan, int batch, List<Target> targets, boolean dryRun) {
        Map<String, Object> body = new LinkedHashMap<>(plan.changes());
        body.putAll(Map.of("job", plan.job(), "batch", batch, "targets", targets, "dryRun", dryRun));
        JsonNode answer =
                service.patient().post(ServiceClient.withQuery(StoreCommand.TOOLS + "edit-many", plan.filter()), body);
        return List.of(Json.MAPPER.convertValue(answer.required("outcomes"), Outcome[].class));
    }

    private static void print(DryRun dryRun, PrintWriter out) {
        if (!dryRun.sample.isEmpty()) print(dryRun.sample, "WOULD BE", out);
        StoreCommand.say(out, "%d entities match.", dryRun.matches);
        if (dryRun.unreadable > 0)
            StoreCommand.say(
                    out, "At least %d more were left out, since their state cannot be read.", dryRun.unreadable);
        if (dryRun.notUpgraded > 0)
            StoreCommand.say(
                    out,
                    "%s None of them is changed, unless a condition names .typeVersion.",
                    ListCommand.notUpgraded(dryRun.notUpgraded));
    }

    private static void print(Report report, PrintWriter out) {
        StoreCommand.say(out, "Edited %d entities; %d no longer matched.", report.edited, report.skipped);
        if (report.problems.isEmpty()) return;
        print(report.problems.stream().limit(10 * SHOWN).toList(), "RESULT", out);
        StoreCommand.say(
                out,
                "%d failed or are in doubt. To try them again: meshkeep edit --resume %s",
                report.problems.size(),
                report.journal);
    }

    private static void print(List<Outcome> outcomes, String heading, PrintWriter out) {
        Table table = new Table("KEY", heading, "DETAIL");
        outcomes.forEach(outcome -> table.row(
                outcome.key(),
                outcome.result().name().toLowerCase(Locale.ROOT),
                EntityTables.shortened(outcome.detail())));
        table.print(out);
    }
}
