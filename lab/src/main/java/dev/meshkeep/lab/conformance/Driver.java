package dev.meshkeep.lab.conformance;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.lab.rig.Child;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.ops.cli.Json;
import dev.meshkeep.server.errors.UserError;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** One life of an SDK's driver. */
final class Driver {
    final Child process;
    private final Rig rig;
    private final Map<Integer, JsonNode> replies = new ConcurrentHashMap<>();
    private int lastId;

    Driver(Rig rig, String name, ProcessBuilder command) {
        this.rig = rig;
        process = rig.launch(name, command, this::hear);
    }

    /** Takes the names and values of its fields in turn, and returns its id. */
    int begin(String op, Object... fields) {
        ObjectNode command = Json.MAPPER.createObjectNode().put("id", ++lastId).put("op", op);
        for (int i = 0; i < fields.length; i += 2) command.putPOJO((String) fields[i], fields[i + 1]);
        process.tell(command.toString());
        return lastId;
    }

    JsonNode replyTo(int id) {
        rig.await("the driver to answer its command " + id, () -> replies.containsKey(id));
        return requireNonNull(replies.remove(id));
    }

    /** The reply to a command that must succeed. */
    JsonNode call(String op, Object... fields) {
        JsonNode reply = replyTo(begin(op, fields));
        Stage.require(!reply.has("error"), "%s %s failed with %s".formatted(op, List.of(fields), reply.path("error")));
        return reply;
    }

    String spawn(String type, long gold, String placeField, String place) {
        return call("spawn", "type", type, "gold", gold, placeField, place)
                .path("key")
                .asText();
    }

    Map<String, Holding> holdings() {
        Map<String, Holding> all = new TreeMap<>();
        for (JsonNode entity : call("list").path("entities")) {
            all.put(
                    entity.path("key").asText(),
                    new Holding(
                            entity.path("gold").asLong(),
                            entity.path("note").asText(),
                            entity.path("container").asText()
                                    + entity.path("carrier").asText()));
        }
        return all;
    }

    boolean isReady(String container) {
        for (JsonNode ready : call("list").path("ready")) {
            if (ready.asText().equals(container)) return true;
        }
        return false;
    }

    int deaths() {
        return call("list").path("deaths").asInt();
    }

    private void hear(String line) {
        try {
            JsonNode reply = Json.MAPPER.readTree(line);
            replies.put(reply.path("id").asInt(), reply);
        } catch (JsonProcessingException e) {
            throw new UserError("the driver printed what is no JSON: " + line, e);
        }
    }
}
