package dev.meshkeep.worker.layout;

import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.Persist;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Finds the {@link Persist} fields of a class. */
public final class AnnotatedFields {
    private AnnotatedFields() {}

    public static List<Entry> of(Class<?> type) {
        List<Entry> entries = new ArrayList<>();
        for (Class<?> level = type; level != null; level = level.getSuperclass()) {
            for (Field field : level.getDeclaredFields()) {
                if (field.isAnnotationPresent(Persist.class)) entries.add(entry(field));
            }
        }
        if (entries.isEmpty()) throw new IllegalArgumentException(type.getName() + " has no @Persist field");
        // Reflection promises no order, and another order would look like a change to save.
        entries.sort(Comparator.comparing(entry -> entry.name));
        return entries;
    }

    private static Entry entry(Field field) {
        String path = field.getDeclaringClass().getSimpleName() + "." + field.getName();
        boolean isFinal = Modifier.isFinal(field.getModifiers());
        boolean refillable = Collection.class.isAssignableFrom(field.getType()) || field.getType() == Map.class;
        if (Modifier.isStatic(field.getModifiers()) || (isFinal && !refillable)) {
            throw new IllegalArgumentException(
                    "@Persist %s is static or final, so it cannot be restored".formatted(path));
        }
        field.setAccessible(true);
        Accessor<Object> accessor = new Accessor<>(entity -> get(field, entity), (entity, value) -> {
            if (isFinal) {
                refill(get(field, entity), value);
            } else {
                set(field, entity, value);
            }
        });
        String name = field.getAnnotation(Persist.class).value();
        try {
            return Entry.field(name.isEmpty() ? path : name, Codecs.forType(field.getAnnotatedType()), accessor);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("@Persist %s: %s".formatted(path, e.getMessage()), e);
        }
    }

    @SuppressWarnings("unchecked") // Both have the field's declared type.
    private static void refill(Object target, Object values) {
        if (target instanceof Map) {
            ((Map<Object, Object>) target).clear();
            ((Map<Object, Object>) target).putAll((Map<?, ?>) values);
        } else {
            ((Collection<Object>) target).clear();
            ((Collection<Object>) target).addAll((Collection<?>) values);
        }
    }

    private static Object get(Field field, Object entity) {
        try {
            return field.get(entity);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void set(Field field, Object entity, Object value) {
        try {
            field.set(entity, value);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
