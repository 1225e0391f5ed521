package dev.meshkeep.ops.store;

import dev.meshkeep.history.replay.Selection;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code meshkeep export}. */
@Command(name = "export", description = "Write a consistent copy of the world to a file, while the game runs.")
public final class ExportCommand extends StoreCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "FILE",
            description = "JSON Lines if it ends in .jsonl, .ndjson or .json, and otherwise Avro.")
    private Path file;

    @Mixin
    private PartOptions part;

    @Option(names = "--overwrite", description = "Replace the file if it exists.")
    private boolean overwrite;

    @Option(names = "--fields", description = "Give each line of JSON the state's decoded fields too.")
    private boolean withFields;

    @Override
    public Integer call() throws IOException {
        long expected = part.selection().equals(Selection.ALL) ? storedEntities() : Progress.UNKNOWN;
        WorldFiles.Written written = WorldFiles.write(
                () -> WorldFiles.download(service.client(), part.at(null)), file, overwrite, withFields, expected);
        output.result(written, written::print);
        return ExitCode.OK;
    }
}
