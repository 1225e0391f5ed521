package dev.meshkeep.worker;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a field to be saved, for types that use {@link EntityType.Builder#annotatedFields}. A field that may be null
 * needs JSpecify's {@code Nullable} as well, unless it is a string.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface Persist {
    /** The entry's name. By default it is the class's simple name, a dot and the field's name. */
    String value() default "";

    /** Whether the store keeps an {@linkplain EntityType.Builder#indexed index} of it. */
    boolean indexed() default false;
}
