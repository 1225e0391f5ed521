package dev.meshkeep.worker.type;

import dev.meshkeep.state.StateSchema;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A message type, as the agent uses it. */
public record MessageDefinition(
        String name, BodyCodec body, @Nullable BodyCodec answer) {
    Stream<StateSchema> schemas() {
        return Stream.concat(Stream.of(body), Stream.ofNullable(answer)).map(BodyCodec::schema);
    }
}
