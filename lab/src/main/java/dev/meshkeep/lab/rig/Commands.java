package dev.meshkeep.lab.rig;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.ops.Main;
import dev.meshkeep.ops.cli.Json;
import dev.meshkeep.server.data.DataFolder;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** Runs {@code meshkeep} commands on a service of a rig, each in a process of its own, as an operator would. */
public record Commands(Rig rig, DataFolder folder) {
    /** Runs a command with {@code --json} to its end, and throws if it fails. */
    public JsonNode run(String... arguments) {
        List<String> line = new ArrayList<>(List.of(arguments));
        line.addAll(List.of("--json", "--data", folder.root().toString()));
        AtomicReference<String> last = new AtomicReference<>("");
        Child command = rig.launch(arguments[0], List.of(), Main.class, line, last::set);
        command.awaitSuccess();
        try {
            return Json.MAPPER.readTree(last.get());
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
