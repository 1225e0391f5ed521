package dev.meshkeep.ops.cache;

import dev.meshkeep.cache.store.BadObjectException;
import dev.meshkeep.cache.store.CacheLimits;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.server.errors.UserError;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code meshkeep cache put}. */
@Command(name = "put", description = "Store a file under a key, unless the key is stored already.")
final class PutCommand implements Callable<Integer> {
    record Result(boolean ok, boolean stored, int bytes) {}

    @Mixin
    private ObjectArguments object;

    @Parameters(index = "1", paramLabel = "FILE", description = "The object, or - for standard input.")
    private Path file;

    @Mixin
    private Output output;

    @Override
    public Integer call() throws IOException {
        String key = object.key();
        byte[] bytes = file.toString().equals("-") ? read(System.in) : readFile();
        boolean stored = object.cache().put(key, bytes);
        output.result(
                new Result(true, stored, bytes.length),
                out -> out.println(
                        stored
                                ? "Stored %s, %d bytes.".formatted(key, bytes.length)
                                : "%s was stored already, and the first object stays.".formatted(key)));
        return ExitCode.OK;
    }

    private byte[] readFile() throws IOException {
        if (Files.isDirectory(file)) {
            throw new UserError(file + " is a folder");
        }
        if (Files.isRegularFile(file)) {
            BadObjectException.checkSize(Files.size(file), CacheLimits.LARGEST_OBJECT_BYTES);
        }
        try (InputStream in = Files.newInputStream(file)) {
            return read(in);
        }
    }

    private static byte[] read(InputStream in) throws IOException {
        byte[] bytes = in.readNBytes((int) CacheLimits.LARGEST_OBJECT_BYTES + 1);
        BadObjectException.checkSize(bytes.length, CacheLimits.LARGEST_OBJECT_BYTES);
        return bytes;
    }
}
