package dev.meshkeep.ops.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.ops.cli.Table;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code meshkeep history}. */
@Command(
        name = "history",
        description = "Show an entity's versions, newest first: what changed, who saved it, and why.")
public final class HistoryCommand extends StoreCommand implements Runnable {
    @Parameters(paramLabel = "KEY")
    private String key;

    @Option(
            names = "--until",
            paramLabel = "TIME",
            converter = Times.class,
            description = "The latest time to show: " + Times.HELP)
    private @Nullable Long until;

    @Option(names = "--limit", description = "The most versions to show, up to 200 (default: 20).")
    private @Nullable Integer limit;

    @Option(
            names = "--source",
            paramLabel = "kafka|postgres|snapshots",
            description = "Kafka has every version for a short time, and PostgreSQL the changes of state for days.")
    private @Nullable String source;

    @Option(names = "--field", description = "Only the versions that change this field, as the differences name it.")
    private @Nullable String field;

    @Option(names = "--no-movement", description = "Leave out the versions in which it only moved or changed workers.")
    private boolean withoutMovement;

    @Override
    public void run() {
        JsonNode history = read(
                "history",
                given(
                        "key",
                        key,
                        "until",
                        until,
                        "limit",
                        limit,
                        "source",
                        source,
                        "field",
                        field,
                        "movement",
                        !withoutMovement));
        output.result(history, out -> {
            Table table = new Table("AT", "VERSION", "EPOCH", "CHANGE", "LAST SAVED BY", "WHY", "DIFFERENCES");
            for (JsonNode version : history.path("versions")) {
                List<String> differences = version.path("differences")
                        .valueStream()
                        .map(HistoryCommand::describe)
                        .toList();
                table.row(
                        Times.show(version.path("at")),
                        version.path("version"),
                        version.path("epoch"),
                        version.path("change").asText(),
                        version.path("savedBy").asText(),
                        why(version),
                        differences.isEmpty() ? "" : differences.get(0));
                differences.stream().skip(1).forEach(more -> table.row("", "", "", "", "", "", more));
            }
            table.print(out);
            say(
                    out,
                    "From %s, which is whole since %s.%s",
                    history.path("source").asText(),
                    Times.show(history.path("keptSince")),
                    history.path("more").asBoolean()
                            ? " There is more; pass --until " + Times.show(history.path("searchedTo"))
                            : "");
        });
    }

    private String why(JsonNode version) {
        JsonNode trade = version.path("transaction");
        if (trade.isNull()) return version.path("reason").asText();
        String partners = trade.path("members")
                .valueStream()
                .map(JsonNode::asText)
                .filter(member -> !member.equals(key))
                .collect(Collectors.joining(", "));
        String recipients =
                String.join(", ", new LinkedHashSet<>(trade.path("sent").findValuesAsText("to")));
        // The reason of a handler's save names the message and its sender.
        JsonNode cause = trade.path("handled").isEmpty() ? trade.path("id") : version.path("reason");
        return EntityTables.shortened(cause.asText()
                + (partners.isEmpty() ? "" : " with " + partners)
                + (recipients.isEmpty() ? "" : ", sent to " + recipients));
    }

    private static String describe(JsonNode difference) {
        return "%s: %s -> %s"
                .formatted(
                        difference.path("field").asText(),
                        EntityTables.shortened(difference.path("before").toString()),
                        EntityTables.shortened(difference.path("after").toString()));
    }
}
