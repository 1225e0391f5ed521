package dev.meshkeep.ops.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.ops.cli.Table;
import java.io.PrintWriter;
import java.util.Map;
import java.util.stream.Collectors;

/** Prints entities for people. */
final class EntityTables {
    private static final int MAX_CELL = 100;

    private EntityTables() {}

    static void list(Iterable<JsonNode> entities, PrintWriter out) {
        Table table = new Table("KEY", "TYPE", "PLACE", "VERSION", "SAVED", "STATE");
        for (JsonNode entity : entities) {
            JsonNode record = entity.path("record");
            String state = entity.path("fields")
                    .valueStream()
                    .map(field -> field.path("name").asText() + "=" + field.path("value"))
                    .collect(Collectors.joining(" "));
            table.row(
                    record.path("key").asText(),
                    record.path("prefabName").asText(),
                    placeOf(record),
                    record.path("version"),
                    Times.show(record.path("savedAt")),
                    shortened(state));
        }
        table.print(out);
    }

    static void detail(JsonNode entity, PrintWriter out) {
        JsonNode record = entity.path("record");
        Table own = new Table("key", record.path("key").asText());
        for (Map.Entry<String, JsonNode> field : record.properties()) {
            JsonNode value = field.getValue();
            String text = field.getKey().equals("savedAt")
                    ? Times.show(value)
                    : value.isArray() ? value.toString() : value.asText();
            if (!field.getKey().equals("key") && !text.isEmpty()) own.row(field.getKey(), text);
        }
        entity.path("cargo").forEach(rider -> own.row("cargo", rider.path("key").asText()));
        long unlisted =
                entity.path("cargoCount").asLong() - entity.path("cargo").size();
        if (unlisted > 0) own.row("cargo", "and %d more, which `list --carrier` shows".formatted(unlisted));
        own.print(out);
        out.println();
        Table fields = new Table("FIELD", "TYPE", "VALUE");
        entity.path("fields")
                .forEach(field -> fields.row(
                        field.path("name").asText(), field.path("type").asText(), field.path("value")));
        fields.print(out);
        if (!entity.path("messages").isEmpty()) {
            out.println();
            messages(entity.path("messages"), out);
        }
        if (entity.path("moreMessages").asBoolean())
            out.println("`meshkeep messages list --to` shows all its messages.");
        if (!entity.path("problem").asText().isEmpty()) {
            StoreCommand.say(
                    out,
                    "The state has %s bytes, and %s.",
                    entity.path("stateBytes"),
                    entity.path("problem").asText());
        }
    }

    static void messages(Iterable<JsonNode> messages, PrintWriter out) {
        Table table = new Table("TO", "ID", "MESSAGE", "FROM", "SENT", "STATE", "BODY");
        for (JsonNode message : messages) {
            table.row(
                    message.path("to").asText(),
                    message.path("id").asText(),
                    (message.hasNonNull("returned") ? "returned " : "")
                            + message.path("type").asText(),
                    message.path("from").asText(),
                    Times.show(message.path("sentAt")),
                    shortened(stateOf(message)),
                    shortened(message.path("body").toString()));
        }
        table.print(out);
    }

    static String stateOf(JsonNode message) {
        if (message.has("dueAt")) return "due at " + Times.show(message.path("dueAt"));
        JsonNode failure = message.path("failure");
        return message.path("state").asText()
                + (failure.isObject()
                        ? " (%s: %s)"
                                .formatted(
                                        failure.path("cause").asText(),
                                        failure.path("detail").asText())
                        : "");
    }

    static String shortened(String text) {
        return text.codePointCount(0, text.length()) <= MAX_CELL
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_CELL - 3)) + "...";
    }

    private static String placeOf(JsonNode record) {
        String carrier = record.path("carrierKey").asText();
        return carrier.isEmpty() ? record.path("containerId").asText() : "aboard " + carrier;
    }
}
