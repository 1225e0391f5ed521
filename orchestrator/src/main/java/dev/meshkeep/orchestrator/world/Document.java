package dev.meshkeep.orchestrator.world;

import dev.meshkeep.orchestrator.world.Node.Fields;
import dev.meshkeep.orchestrator.world.Node.Mistake;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Reads one JSON or YAML file, and puts its name on every mistake. */
final class Document {
    static final int VERSION = 1;
    private static final int MAX_MEBIBYTES = 64;

    private static final Pattern UNSEEN = Pattern.compile("[\\p{Zs}\\u200B\\uFEFF&&[^ ]]");

    private Document() {}

    static <T> T read(String name, InputStream in, Function<Node, T> interpret) {
        try {
            byte[] bytes = in.readNBytes((MAX_MEBIBYTES << 20) + 1);
            if (bytes.length > MAX_MEBIBYTES << 20) throw new IOException("it is over " + MAX_MEBIBYTES + " MiB");
            String lowerCase = name.toLowerCase(Locale.ROOT);
            boolean yaml = lowerCase.endsWith(".yaml") || lowerCase.endsWith(".yml");
            return interpret.apply(yaml ? YamlTree.read(bytes) : JsonTree.read(bytes));
        } catch (Mistake e) {
            // The message quotes the file, and is bound for a terminal or a log.
            throw new IllegalArgumentException(
                    name + ", "
                            + UNSEEN.matcher(String.valueOf(e.getMessage()).replaceAll("\\p{Cc}", "?"))
                                    .replaceAll(space -> "<U+%04X>"
                                            .formatted((int) space.group().charAt(0))),
                    e);
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read " + name + ": " + e.getMessage(), e);
        }
    }

    static void checkVersion(Fields root) {
        if (root.optional("version", node -> node.number("version") != VERSION, false)) {
            throw root.required("version").mistake("this build reads only version " + VERSION + " of the format");
        }
    }
}
