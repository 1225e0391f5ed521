package dev.meshkeep.sidecar.game;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.Lifetime;
import dev.meshkeep.sidecar.protocol.Content;
import dev.meshkeep.sidecar.protocol.EntityType;
import dev.meshkeep.sidecar.protocol.Load;
import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.worker.type.Accessor;
import dev.meshkeep.worker.type.Entry;
import dev.meshkeep.worker.type.Evolution;
import dev.meshkeep.worker.type.Handlers;
import dev.meshkeep.worker.type.MessageDefinition;
import dev.meshkeep.worker.type.StateCodec;
import dev.meshkeep.worker.type.Timing;
import dev.meshkeep.worker.type.TypeDefinition;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An entity type that a game has declared, as a type of {@link Mirror}s. */
final class GameType {
    final int index;
    final Fields state;
    final Fields travelling;
    final dev.meshkeep.worker.EntityType<Mirror> core;

    /** @param onPoseSet hears when the core sets a pose */
    GameType(int index, EntityType declared, List<GameMessage> messages, Outlet outlet, Consumer<Mirror> onPoseSet) {
        this.index = index;
        List<String> names = Stream.concat(Stream.of(declared.getName()), declared.getFormerly().stream())
                .map(TypeDefinition::checkName)
                .toList();
        state = new Fields(declared.getName(), declared.getState().getFields());
        travelling = new Fields(declared.getName(), declared.getTravelling());
        boolean onDemand = declared.getLifetime().name().equals("ON_DEMAND");
        Lifetime lifetime = onDemand ? Lifetime.BY_KEY : Translation.same(declared.getLifetime(), Lifetime.class);
        check(declared, lifetime, onDemand);
        Integer saveEveryMs = declared.getSaveEveryMs();
        // The game compares poses itself.
        Timing timing = Timing.UNSET.withPoseEvery(Duration.ofDays(365));
        Duration idleAfter = Duration.ofMillis(Objects.requireNonNullElse(declared.getIdleAfterMs(), 60_000));
        core = dev.meshkeep.worker.EntityType.of(new TypeDefinition(
                names,
                declared.getId(),
                lifetime,
                loadOf(declared, lifetime == Lifetime.BY_KEY && !onDemand),
                declared.getCarrier(),
                declared.getGroup(),
                mirror -> {},
                () -> new Mirror(this),
                Accessor.<Mirror, Pose>of(mirror -> mirror.pose, (mirror, pose) -> {
                    mirror.pose = pose;
                    onPoseSet.accept(mirror);
                }),
                Accessor.<Mirror, Vec3>of(mirror -> mirror.velocity, (mirror, velocity) -> mirror.velocity = velocity),
                Accessor.<Mirror, String>of(mirror -> mirror.name, (mirror, name) -> mirror.name = name),
                new StateCodec(
                        names,
                        lifetime,
                        entriesOf(state, Mirror::values),
                        new Conversions(outlet, false, index).evolutionOf(declared.getState()),
                        List.copyOf(new TreeSet<>(declared.getIndexed())),
                        null),
                new StateCodec(
                        names,
                        Lifetime.HANDOVER_ONLY,
                        entriesOf(travelling, mirror -> mirror.travelling),
                        Evolution.NONE,
                        List.of(),
                        null),
                saveEveryMs == null ? timing : timing.withSaveEvery(Duration.ofMillis(saveEveryMs)),
                new Handlers(
                        handlersOf(declared.getHandles(), messages),
                        handlersOf(declared.getTakesBack(), messages),
                        onDemand ? Timing.positive("idle time", idleAfter) : null)));
    }

    /** For an object that the game has made. */
    Mirror mirrorOf(Content content) {
        Mirror mirror = new Mirror(this);
        mirror.take(mirror.check(content));
        return mirror;
    }

    boolean isScene() {
        return core.definition().lifetime() == Lifetime.SCENE;
    }

    private static void check(EntityType declared, Lifetime lifetime, boolean onDemand) {
        String name = declared.getName();
        Limits.checkUint32("cohesion group", declared.getGroup());
        if (declared.getId() < TypeDefinition.NO_ID || declared.getId() >= Limits.MAX_TYPE_ID)
            throw new IllegalArgumentException("the id of the type %s is not -1, or from 0 to 65534".formatted(name));
        if (onDemand && name.contains(":"))
            throw new IllegalArgumentException("the name %s must not hold a colon".formatted(name));
        if (lifetime == Lifetime.EPHEMERAL
                && declared.getHandles().size() + declared.getTakesBack().size() > 0)
            throw new IllegalArgumentException("a %s has no record, so it has no messages either".formatted(name));
    }

    private static TypeDefinition.Load loadOf(EntityType declared, boolean isPlayer) {
        if (declared.getLoad() != Load.USUAL) return Translation.same(declared.getLoad(), TypeDefinition.Load.class);
        return isPlayer ? TypeDefinition.Load.PLAYER : TypeDefinition.Load.OTHER;
    }

    private static List<Entry> entriesOf(Fields fields, Function<Mirror, byte[][]> values) {
        return IntStream.range(0, fields.declared.size())
                .mapToObj(i -> Entry.field(
                        fields.declared.get(i).getName(),
                        fields.declared.get(i).getDerived(),
                        fields.codec(i),
                        Accessor.<Mirror, byte[]>of(
                                mirror -> values.apply(mirror)[i], (mirror, value) -> values.apply(mirror)[i] = value)))
                .toList();
    }

    private static Map<String, Handlers.Handler> handlersOf(List<Integer> indexes, List<GameMessage> messages) {
        Map<String, Handlers.Handler> handlers = new HashMap<>();
        for (int index : indexes) {
            MessageDefinition message =
                    Declarations.at("message", messages, index).core.definition();
            handlers.put(message.name(), new Handlers.Handler(message, (entity, body, tx) -> {
                throw new IllegalStateException("this handler runs in the game");
            }));
        }
        return handlers;
    }
}
