package dev.meshkeep.schemas.event;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificData;
import org.jspecify.annotations.Nullable;

/**
 * Avro's model for our events. Avro loads only the classes that a validator trusts, and that validator belongs to the whole
 * process, where it is the game's to set. So this model loads the events' classes itself.
 */
public final class EventModel extends SpecificData {
    public static final EventModel INSTANCE = new EventModel();

    private final Map<String, Class<?>> classes = new ConcurrentHashMap<>();

    private EventModel() {
        super(EventModel.class.getClassLoader());
        setCustomCoders(true);
        setFastReaderEnabled(true);
    }

    @Override
    public @Nullable Class<?> getClass(Schema schema) {
        boolean named = schema.getType() == Schema.Type.RECORD || schema.getType() == Schema.Type.ENUM;
        if (!named || !EventModel.class.getPackageName().equals(schema.getNamespace())) return super.getClass(schema);
        return classes.computeIfAbsent(schema.getFullName(), EventModel::load);
    }

    /** Null for the event of a later release. */
    private static @Nullable Class<?> load(String name) {
        try {
            return Class.forName(name, false, EventModel.class.getClassLoader());
        } catch (ClassNotFoundException unknown) {
            return null;
        }
    }
}
