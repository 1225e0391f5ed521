package dev.meshkeep.ops.doctor;

import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.wire.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.avro.Schema;
import org.apache.avro.SchemaFormatter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code meshkeep schemas}. */
@Command(
        name = "schemas",
        description = "Write the Avro schema of each topic to a file named for its registry subject.")
public final class SchemasCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command;

    @Parameters(paramLabel = "DIR", description = "Where to write the files.")
    private Path folder;

    @Option(names = "--name", description = "The mesh's name. Default: ${DEFAULT-VALUE}.")
    private String name = MeshConfig.DEFAULT_NAME;

    @Override
    public Integer call() throws IOException {
        Map<String, Schema> subjects = Wire.subjects(new Topics(name));
        Files.createDirectories(folder);
        for (Map.Entry<String, Schema> subject : subjects.entrySet()) {
            Path file = folder.resolve(subject.getKey() + ".avsc");
            Files.writeString(file, SchemaFormatter.format("json/pretty", subject.getValue()) + "\n");
            command.commandLine().getOut().println(file);
        }
        return 0;
    }
}
