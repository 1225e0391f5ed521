package dev.meshkeep.query.engine;

import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.schemas.event.ShapeKind;
import dev.meshkeep.state.Shapes;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The meaning of a condition's value, which depends on the field that it is compared with. */
final class Literal {
    private static final Pattern NUMBER = Pattern.compile("[+-]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][+-]?[0-9]{1,3})?");
    private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private Literal() {}

    /** The text as a value of a shape, or null if it is none. */
    static @Nullable Object of(Shape shape, String text) {
        return switch (shape.getKind()) {
            case BOOLEAN -> (text.equals("true") || text.equals("false")) ? Boolean.valueOf(text) : null;
            case STRING, ENUM -> (shape.getNames().isEmpty() || shape.getNames().contains(text)) ? text : null;
            case UUID -> UUID.matcher(text).matches() ? text.toLowerCase(Locale.ROOT) : null;
            default -> NUMBER.matcher(text).matches() ? number(new BigDecimal(text), shape.getKind()) : null;
        };
    }

    static boolean isText(Shape shape) {
        return shape.getKind() == ShapeKind.STRING
                || shape.getKind() == ShapeKind.ENUM
                || shape.getKind() == ShapeKind.UUID;
    }

    static void check(Shape shape, String what, String text) {
        if (of(shape, text) != null) return;
        String kind = isText(shape) && !shape.getNames().isEmpty()
                ? "one of " + String.join(", ", shape.getNames())
                : "of type " + Shapes.nameOf(shape);
        throw new IllegalArgumentException("%s is %s, and cannot be '%s'".formatted(what, kind, text));
    }

    /** For comparing in any letter case. Upper case first, so that ß meets SS; and a Greek word's last sigma is any sigma. */
    static String folded(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= 0x80)
                return text.replace('\u0130', 'i')
                        .toUpperCase(Locale.ROOT)
                        .toLowerCase(Locale.ROOT)
                        .replace('\u03C2', '\u03C3');
        }
        return text.toLowerCase(Locale.ROOT);
    }

    private static Object number(BigDecimal exact, ShapeKind kind) {
        if (kind == ShapeKind.FLOAT || kind == ShapeKind.DOUBLE) return exact.doubleValue();
        try {
            return exact.longValueExact();
        } catch (ArithmeticException noLong) {
            return exact.doubleValue();
        }
    }
}
