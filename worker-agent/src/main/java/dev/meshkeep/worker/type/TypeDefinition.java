package dev.meshkeep.worker.type;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Lifetime;
import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Vec3;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An entity type, as the agent uses it.
 *
 * @param names its name, then its former names
 * @param fieldCheck throws for an object with fields that would not be saved
 * @param group the cohesion group that its entities start in, or 0
 */
public record TypeDefinition(
        List<String> names,
        int id,
        Lifetime lifetime,
        Load load,
        boolean isCarrier,
        long group,
        Consumer<Object> fieldCheck,
        @Nullable Supplier<?> factory,
        @Nullable Accessor<Pose> pose,
        @Nullable Accessor<Vec3> velocity,
        @Nullable Accessor<String> displayName,
        StateCodec state,
        StateCodec travelling,
        Timing timing,
        Handlers handlers) {

    public static final int NO_ID = -1;

    /** What the planner counts its entities as. */
    public enum Load {
        PLAYER,
        BOT,
        SERVER_DRIVEN,
        OTHER
    }

    public static String checkName(String name) {
        Limits.checkKey("type name", name);
        if (name.equals(MessageRecords.TYPE) || MessageRecords.isSchemaName(name))
            throw new IllegalArgumentException("the type name %s is kept for messages".formatted(name));
        return name;
    }

    public String name() {
        return names.get(0);
    }
}
