package dev.meshkeep.server.tools;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.checkpoint.request.ConflictException;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.history.replay.Selection;
import dev.meshkeep.history.rollback.Deletion;
import dev.meshkeep.history.rollback.Plan;
import dev.meshkeep.history.rollback.Rollbacks;
import dev.meshkeep.history.rollback.Step;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.PartnerPolicy;
import dev.meshkeep.server.http.AuditEntry;
import dev.meshkeep.server.http.Caller;
import io.javalin.http.Context;
import java.io.IOException;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code POST /api/tools/rollback}. */
record RollbackRoute(Toolbox tools, DryRuns dryRuns) {
    record Body(
            @Nullable String key,
            @Nullable String container,
            @Nullable String scope,
            @Nullable Long at,
            boolean undoDelete,
            @Nullable String partners,
            boolean confirm,
            @Nullable String dryRun) {}

    void handle(Context request) throws IOException {
        Body body = Inputs.body(request, Body.class);
        Selection selection = Selection.of(body.key(), body.container(), body.scope());
        PartnerPolicy partners = policyOf(Objects.requireNonNullElse(body.partners(), "refuse"));
        long atMs = body.undoDelete() ? beforeDelete(body) : Inputs.required("at", body.at());
        AuditEntry.describe(
                request, Rollbacks.describe(selection, atMs, partners) + (body.confirm() ? "" : ", dry run"));
        if (body.confirm()) AuditEntry.begin(request);
        Plan plan = body.confirm()
                ? tools.rollbacks()
                        .run(selection, atMs, partners, Caller.of(request).name())
                : tools.rollbacks().dryRun(selection, atMs, partners);
        ObjectNode answer = answerOf(plan)
                .put("applied", body.confirm())
                .put("objection", plan.objection(partners).orElse(""));
        if (!body.confirm()) {
            answer.put("dryRun", dryRuns.remember(plan));
        } else if (body.dryRun() != null) {
            dryRuns.surprisesOf(plan, body.dryRun())
                    .ifPresent(all -> answer.put("differedCount", all.size())
                            .putPOJO("differed", all.subList(0, Math.min(all.size(), EntityViews.MAX_LISTED))));
        }
        request.json(answer);
    }

    private long beforeDelete(Body body) {
        if (body.key() == null || body.at() != null)
            throw new IllegalArgumentException("undoing a delete takes a key, and no time");
        long beforeMs = Deletion.momentBefore(body.key(), tools.archive().pasts());
        if (tools.reader()
                .get(body.key())
                .filter(stored -> !stored.record().getEntity().getWreck())
                .isPresent()) {
            throw new ConflictException(
                    "%s exists again, and would lose what it has gained since; to go back all the same, roll it back to %s"
                            .formatted(body.key(), Instant.ofEpochMilli(beforeMs)));
        }
        return beforeMs;
    }

    private static PartnerPolicy policyOf(String name) {
        return Stream.of(PartnerPolicy.values())
                .filter(policy -> lower(policy).equals(name))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException("partners must be refuse, include or ignore, not " + name));
    }

    private ObjectNode answerOf(Plan plan) {
        ObjectNode answer = RecordJson.MAPPER
                .createObjectNode()
                .put("source", plan.origin().source())
                .put("at", plan.origin().asOf());
        ObjectNode counts = answer.putObject("counts");
        for (Step.Action action : Step.Action.values()) {
            counts.put(
                    lower(action),
                    plan.steps().stream()
                            .filter(step -> step.action() == action && !MessageRecords.isKey(step.key()))
                            .count());
        }
        long messages = plan.steps().stream()
                .filter(step -> MessageRecords.isKey(step.key()))
                .count();
        if (messages > 0) counts.put("messages", messages);
        answer.put("stepCount", plan.steps().size())
                .putPOJO("effects", StepViews.countsOf(plan.steps()))
                .set("steps", new StepViews(tools.declaredSchemas().refreshed()::stateOf).listOf(plan.steps()));
        // Always empty, as a rollback is applied whole or not at all. Scripts may still look at it.
        answer.putArray("refused");
        return answer.putPOJO("partners", plan.partners())
                .put("partnersComplete", plan.partnersComplete())
                .putPOJO("included", plan.included());
    }

    private static String lower(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
