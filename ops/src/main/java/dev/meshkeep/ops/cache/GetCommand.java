package dev.meshkeep.ops.cache;

import dev.meshkeep.server.errors.UserError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep cache get}. */
@Command(name = "get", description = "Fetch an object and check it. Exits with 1 if it is not there.")
final class GetCommand implements Callable<Integer> {
    @Mixin
    private ObjectArguments object;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write it to this file, and not to standard output.")
    private @Nullable Path file;

    @Override
    public Integer call() throws IOException {
        String key = object.key();
        byte[] bytes = object.cache().get(key).orElseThrow(() -> new UserError(key + " is not in the cache"));
        if (file != null) {
            Files.write(file, bytes);
        } else {
            System.out.write(bytes);
            if (System.out.checkError()) {
                throw new UserError("could not write all of %s to standard output".formatted(key));
            }
        }
        return ExitCode.OK;
    }
}
