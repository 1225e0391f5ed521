package dev.meshkeep.worker.type;

import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the entities of one type do with messages, by the name of the message's type.
 *
 * @param idleAfter set for a type that is loaded on demand
 */
public record Handlers(
        Map<String, Handler> received,
        Map<String, Handler> returned,
        @Nullable Duration idleAfter) {
    /** The game's code, which gives the answer or null. */
    @FunctionalInterface
    public interface Code {
        @Nullable
        Object run(Object entity, Object body, Object handling);
    }

    /** The code for one type of message. */
    public record Handler(MessageDefinition message, Code code) {}

    public Handlers {
        received = Collections.unmodifiableMap(new TreeMap<>(received));
        returned = Collections.unmodifiableMap(new TreeMap<>(returned));
    }

    public boolean isOnDemand() {
        return idleAfter != null;
    }

    Stream<MessageDefinition> messages() {
        return Stream.concat(received.values().stream(), returned.values().stream())
                .map(Handler::message);
    }
}
