package dev.meshkeep.worker.type;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.state.StateSchema;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A message type, as the agent uses it. */
public record MessageDefinition(
        String name, BodyCodec body, @Nullable BodyCodec answer) {
    private static final int MAX_NAME_LENGTH = 64;

    public static String checkName(String name) {
        if (Limits.checkKey("message type", name).length() > MAX_NAME_LENGTH) {
            throw new IllegalArgumentException(
                    "the name of the message type %s is over %d characters".formatted(name, MAX_NAME_LENGTH));
        }
        return name;
    }

    Stream<StateSchema> schemas() {
        return Stream.concat(Stream.of(body), Stream.ofNullable(answer)).map(BodyCodec::schema);
    }
}
