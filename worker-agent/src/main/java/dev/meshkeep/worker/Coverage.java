package dev.meshkeep.worker;

import java.lang.reflect.Field;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Refuses an object with {@link Persist} fields that its type would leave out, as one of a subclass has. */
final class Coverage {
    private final String typeName;
    private final Set<Field> saved;
    private final boolean applies;
    private final Set<Class<?>> covered = ConcurrentHashMap.newKeySet();

    /** @param applies false for a type that names its fields itself, and so makes no use of the annotation */
    Coverage(String typeName, Collection<Field> saved, boolean applies) {
        this.typeName = typeName;
        this.saved = Set.copyOf(saved);
        this.applies = applies;
    }

    void check(Object entity) {
        if (!applies || covered.contains(entity.getClass())) return;
        List<String> left = AnnotatedFields.fieldsOf(entity.getClass()).stream()
                .filter(field -> !saved.contains(field))
                .map(AnnotatedFields::pathOf)
                .toList();
        if (!left.isEmpty()) {
            throw new IllegalArgumentException(
                    "the type %s does not save the @Persist fields %s; give %s a type of its own, with annotatedFields()"
                            .formatted(typeName, left, entity.getClass().getSimpleName()));
        }
        covered.add(entity.getClass());
    }
}
