package dev.meshkeep.sidecar.game;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.sidecar.protocol.EntityType;
import dev.meshkeep.sidecar.protocol.Hello;
import dev.meshkeep.sidecar.protocol.Layout;
import dev.meshkeep.sidecar.protocol.MessageType;
import dev.meshkeep.sidecar.wire.Hangup;
import dev.meshkeep.worker.WorkerBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The types and messages of a game's {@link Hello}. */
final class Declarations {
    private static final int MAX_STEPS = 100_000;

    private final List<GameType> types = new ArrayList<>();
    private final List<GameMessage> messages = new ArrayList<>();
    private final Map<String, GameMessage> messagesByName = new HashMap<>();
    private final Hello hello;

    /** Throws an {@link IllegalArgumentException} for what no worker could declare. */
    Declarations(Hello hello, Outlet outlet, Consumer<Mirror> onPoseSet) {
        this.hello = hello;
        Stream<Layout> layouts = Stream.concat(
                hello.getTypes().stream().map(EntityType::getState),
                hello.getMessages().stream().map(MessageType::getBody));
        if (layouts.mapToLong(layout -> Math.max(1, layout.getVersion())).sum() > MAX_STEPS)
            throw new IllegalArgumentException("the versions of all types add up to over " + MAX_STEPS);
        for (MessageType message : hello.getMessages()) messages.add(new GameMessage(messages.size(), message, outlet));
        messages.forEach(message -> messagesByName.put(message.core.name(), message));
        for (EntityType type : hello.getTypes())
            types.add(new GameType(types.size(), type, messages, outlet, onPoseSet));
    }

    WorkerBuilder applyTo(WorkerBuilder builder) {
        types.forEach(type -> builder.types(type.core));
        messages.forEach(message -> builder.messages(message.core));
        // The default would be a digest of the sidecar's own jars.
        String declared = Integer.toHexString((hello.getTypes() + " " + hello.getMessages()).hashCode());
        builder.id(hello.getWorker())
                .advertise(hello.getAddress())
                .gameVersion(hello.getGameVersion().isEmpty() ? "types-" + declared : hello.getGameVersion());
        if (hello.getCapacity() != null) builder.capacity(hello.getCapacity());
        if (hello.getTickPeriodMicros() != null)
            builder.tickPeriod(Duration.ofNanos(1_000L * hello.getTickPeriodMicros()));
        if (hello.getSaveEveryMs() != null) builder.saveEvery(Duration.ofMillis(hello.getSaveEveryMs()));
        if (hello.getDrainTimeoutMs() != null) builder.drainTimeout(Duration.ofMillis(hello.getDrainTimeoutMs()));
        return builder;
    }

    List<GameType> types() {
        return types;
    }

    GameType type(int index) {
        return at("type", types, index);
    }

    GameMessage message(int index) {
        return at("message", messages, index);
    }

    GameMessage message(String name) {
        return requireNonNull(messagesByName.get(name));
    }

    static <T> T at(String what, List<T> declared, int index) {
        if (index < 0 || index >= declared.size())
            throw Hangup.violation("there is no %s %d among the %d that were declared", what, index, declared.size());
        return declared.get(index);
    }
}
