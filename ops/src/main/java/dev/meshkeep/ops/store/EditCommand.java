package dev.meshkeep.ops.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.server.errors.UserError;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code meshkeep edit}. */
@Command(
        name = "edit",
        description = "Change fields of an entity, or of all that a filter matches, also of those that are in play.")
public final class EditCommand extends StoreCommand implements Callable<Integer> {
    @Mixin
    private TermsOptions terms;

    @Mixin
    private FilterOptions filter;

    @Mixin
    private Confirmation confirmation;

    @Parameters(
            paramLabel = "[KEY] FIELD=VALUE",
            description =
                    "A key, unless there is a filter. Then a field of the state, such as gold=50, or of the record, such as .containerId=harbour. A value is JSON, or plain text for a field of text. gold+=500 and gold-=500 add to a number.")
    private List<String> words = List.of();

    @Option(
            names = "--remove",
            paramLabel = "FIELD",
            description = "Remove a field of the state, which then loads as its default.")
    private List<String> remove = List.of();

    @Option(names = "--dry-run", description = "With a filter: say what would change, and change nothing.")
    private boolean dryRun;

    @Option(
            names = "--journal",
            paramLabel = "FILE",
            description = "With a filter: where to note the progress (default: a new file here).")
    private @Nullable Path journal;

    @Option(names = "--resume", paramLabel = "FILE", description = "Go on with the edit that has this journal.")
    private @Nullable Path resume;

    @Option(
            names = "--seen",
            paramLabel = "FIELD=VALUE",
            description =
                    "Change nothing unless a field that is set has this value. By default, it must have the one that is stored.")
    private Map<String, String> seen = new LinkedHashMap<>();

    @Override
    public Integer call() throws IOException {
        Map<String, Object> conditions = filter.asParameters();
        if (resume != null) {
            if (!conditions.isEmpty() || !words.isEmpty() || !remove.isEmpty() || dryRun || terms.anyGiven())
                throw new UserError("--resume takes the filter and the changes from the journal; give nothing else");
            return new EditJob(service.client(), output).run(resume);
        }
        if (!conditions.isEmpty()) return editAll(conditions);
        if (dryRun || journal != null)
            throw new UserError("--dry-run and --journal are for an edit with a filter, such as --type");
        if (words.size() < (remove.isEmpty() ? 2 : 1))
            throw new UserError("give a key and FIELD=VALUE, or a filter such as --type in place of the key");
        Map<String, Object> body = terms.asBody(words.get(0));
        JsonNode entity = read("entity", given("key", words.get(0)));
        body.putAll(Assignments.changesOf(words.subList(1, words.size()), entity));
        body.put("remove", remove);
        body.put("seen", Assignments.valuesOf(seen, entity));
        JsonNode edited = write("edit", body);
        output.result(
                edited,
                out -> say(
                        out,
                        "%s is now at version %s, epoch %s.",
                        edited.path("key").asText(),
                        edited.path("version"),
                        edited.path("epoch")));
        return ExitCode.OK;
    }

    private int editAll(Map<String, Object> conditions) throws IOException {
        Map<String, Object> body = terms.asBody(null);
        if (!conditions.containsKey("type")) throw new UserError("an edit with a filter needs --type");
        if (!seen.isEmpty() || body.containsKey("version"))
            throw new UserError("--seen and --if-version are for one entity; with a filter, use --where");
        if (words.stream().anyMatch(word -> word.startsWith(".")))
            throw new UserError("an edit with a filter changes only the fields of the state");
        body.putAll(Assignments.changesOf(
                words,
                read("entities", given("type", conditions.get("type"), "search", "", "limit", 1))
                        .at("/entities/0")));
        body.remove("record");
        body.put("remove", remove);
        return new EditJob(service.client(), output).start(conditions, body, dryRun ? null : confirmation, journal);
    }
}
