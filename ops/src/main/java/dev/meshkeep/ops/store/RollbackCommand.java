package dev.meshkeep.ops.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.ops.cli.Table;
import dev.meshkeep.server.errors.UserError;
import java.io.PrintWriter;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep rollback}. */
@Command(
        name = "rollback",
        description = "Put an entity, container or scope back as it was. A dry run unless confirmed.")
public final class RollbackCommand extends StoreCommand implements Runnable {
    @Mixin
    private PartOptions part;

    @Option(
            names = {"--to", "--at"},
            paramLabel = "TIME",
            converter = Times.class,
            description = Times.HELP)
    private @Nullable Long atMs;

    @Option(
            names = "--undo-delete",
            description =
                    "In place of a time: the moment before the entity was last deleted, with the cargo that it had.")
    private boolean undoDelete;

    @Option(
            names = "--partners",
            paramLabel = "refuse|include|ignore",
            description =
                    "What to do about trades since with entities outside: refuse (the default), roll those back too, or go on knowingly.")
    private String partners = "refuse";

    @Option(names = "--confirm", description = "Carry it out. Play stops there meanwhile.")
    private boolean confirm;

    @Override
    public void run() {
        if (undoDelete == (atMs != null)) throw new UserError("pass either --to TIME or --undo-delete");
        Map<String, Object> body = part.at(atMs);
        body.putAll(Map.of("confirm", confirm, "undoDelete", undoDelete, "partners", partners));
        JsonNode plan;
        try (Progress unused = new Progress("Rolling back", Progress.UNKNOWN)) {
            plan = write("rollback", body);
        }
        output.result(plan, out -> print(plan, out));
    }

    private void print(JsonNode plan, PrintWriter out) {
        Table steps = new Table("KEY", "ACTION", "WHY");
        plan.path("steps")
                .forEach(step -> steps.row(
                        (step.hasNonNull("message") ? "a message to " : "")
                                + step.path("key").asText(),
                        step.path("action").asText(),
                        step.path("detail").asText()));
        steps.print(out);
        long unlisted = plan.path("stepCount").asLong() - plan.path("steps").size();
        if (unlisted > 0) say(out, "And %d more steps.", unlisted);
        out.println(plan.path("counts")
                .propertyStream()
                .filter(count -> count.getValue().asLong() > 0)
                .map(count -> count.getKey() + ": " + count.getValue())
                .collect(Collectors.joining(", ")));
        if (!plan.path("partners").isEmpty()) {
            out.printf("%nThese trades are undone on one side only, which duplicates or loses what was traded:%n");
            Table partners = new Table("AT", "TRADE", "ROLLED BACK", "PARTNER");
            plan.path("partners")
                    .forEach(trade -> partners.row(
                            Times.show(trade.path("at")),
                            trade.path("transaction").asText(),
                            trade.path("key").asText(),
                            trade.path("with").asText()));
            partners.print(out);
        }
        if (!plan.path("partnersComplete").asBoolean())
            out.println("Not every trade since that time is known; there may be more partners.");
        if (!plan.path("included").isEmpty())
            say(out, "Partners that go back too: %d.", plan.path("included").size());
        String at = Times.show(plan.path("at"));
        String objection = plan.path("objection").asText();
        if (confirm) {
            say(out, "Rolled back to %s.", at);
        } else if (objection.isEmpty()) {
            say(out, "Nothing was changed. To go ahead, pass --to %s --confirm", at);
        } else {
            say(out, "Nothing was changed, and --confirm would be refused: %s", objection);
        }
    }
}
