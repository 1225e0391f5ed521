package dev.meshkeep.worker;

import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.type.Accessor;
import dev.meshkeep.worker.type.CollectionKinds;
import dev.meshkeep.worker.type.Entry;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds the {@link Persist} fields of a class. */
final class AnnotatedFields {
    private AnnotatedFields() {}

    static List<Entry> of(Class<?> type) {
        List<Entry> entries = new ArrayList<>();
        fieldsOf(type).forEach(field -> entries.add(entry(field)));
        if (entries.isEmpty()) throw new IllegalArgumentException(type.getName() + " has no @Persist field");
        // Reflection promises no order, and another order would look like a change to save.
        entries.sort(Comparator.comparing(entry -> entry.name));
        return entries;
    }

    /** Inherited ones included. */
    static List<Field> fieldsOf(Class<?> type) {
        return Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                .flatMap(level -> Stream.of(level.getDeclaredFields()))
                .filter(field -> field.isAnnotationPresent(Persist.class))
                .toList();
    }

    /** The names of the entries that ask for an index. */
    static List<String> indexedOf(Class<?> type) {
        return fieldsOf(type).stream()
                .filter(field -> field.getAnnotation(Persist.class).indexed())
                .map(AnnotatedFields::entryNameOf)
                .toList();
    }

    private static String entryNameOf(Field field) {
        String name = field.getAnnotation(Persist.class).value();
        return name.isEmpty() ? pathOf(field) : name;
    }

    static String pathOf(Field field) {
        return field.getDeclaringClass().getSimpleName() + "." + field.getName();
    }

    private static Entry entry(Field field) {
        String path = pathOf(field);
        boolean isFinal = Modifier.isFinal(field.getModifiers());
        boolean refillable = Collection.class.isAssignableFrom(field.getType()) || field.getType() == Map.class;
        if (Modifier.isStatic(field.getModifiers()) || (isFinal && !refillable)) {
            throw new IllegalArgumentException(
                    "@Persist %s is static or final, so it cannot be restored".formatted(path));
        }
        field.setAccessible(true);
        Accessor<Object> accessor = new Accessor<>(entity -> get(field, entity), (entity, value) -> {
            if (isFinal) {
                CollectionKinds.refill(get(field, entity), value);
            } else {
                set(field, entity, value);
            }
        });
        boolean derived = field.getAnnotation(Persist.class).value().isEmpty();
        try {
            return Entry.field(entryNameOf(field), derived, Codecs.forType(field.getAnnotatedType()), accessor);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("@Persist %s: %s".formatted(path, e.getMessage()), e);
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
