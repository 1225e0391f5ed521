package dev.meshkeep.ops.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.ops.cli.Table;
import java.io.PrintWriter;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep rollback}. */
@Command(
        name = "rollback",
        description = "Put an entity, container or scope back as it was. A dry run unless confirmed.")
public final class RollbackCommand extends StoreCommand implements Callable<Integer> {
    @Mixin
    private PartOptions part;

    @Option(
            names = {"--to", "--at"},
            required = true,
            paramLabel = "TIME",
            converter = Times.class,
            description = Times.HELP)
    private long atMs;

    @Option(names = "--confirm", description = "Carry it out, taking live entities from their workers.")
    private boolean confirm;

    @Override
    public Integer call() {
        Map<String, Object> body = part.at(atMs);
        body.put("confirm", confirm);
        JsonNode plan;
        try (Progress unused = new Progress("Rolling back", Progress.UNKNOWN)) {
            plan = write("rollback", body);
        }
        output.result(plan, out -> print(plan, out));
        return plan.path("refused").isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private void print(JsonNode plan, PrintWriter out) {
        Table steps = new Table("KEY", "ACTION", "WHY");
        plan.path("steps")
                .forEach(step -> steps.row(
                        step.path("key").asText(),
                        step.path("action").asText(),
                        step.path("detail").asText()));
        steps.print(out);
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
        plan.path("refused")
                .forEach(one -> say(
                        out,
                        "%s was not rolled back: %s",
                        one.path("key").asText(),
                        one.path("detail").asText()));
        say(
                out,
                confirm ? "Rolled back to %s." : "Nothing was changed. To go ahead, pass --to %s --confirm",
                Times.show(plan.path("at")));
    }
}
