package dev.meshkeep.state;

import dev.meshkeep.schemas.event.ShapeKind;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Conversions between the kinds of number. None rounds or wraps. */
final class Numbers {
    /** The kinds to which each is widened. As in Java, that includes floats, which take a large number only if it is exact. */
    private static final Map<ShapeKind, Set<ShapeKind>> WIDER = Map.of(
            ShapeKind.BYTE, Set.of(ShapeKind.SHORT, ShapeKind.INT, ShapeKind.LONG, ShapeKind.FLOAT, ShapeKind.DOUBLE),
            ShapeKind.SHORT, Set.of(ShapeKind.INT, ShapeKind.LONG, ShapeKind.FLOAT, ShapeKind.DOUBLE),
            ShapeKind.USHORT, Set.of(ShapeKind.INT, ShapeKind.UINT, ShapeKind.LONG, ShapeKind.FLOAT, ShapeKind.DOUBLE),
            ShapeKind.INT, Set.of(ShapeKind.LONG, ShapeKind.FLOAT, ShapeKind.DOUBLE),
            ShapeKind.UINT, Set.of(ShapeKind.LONG, ShapeKind.FLOAT, ShapeKind.DOUBLE),
            ShapeKind.LONG, Set.of(ShapeKind.FLOAT, ShapeKind.DOUBLE),
            ShapeKind.FLOAT, Set.of(ShapeKind.DOUBLE),
            ShapeKind.DOUBLE, Set.of());

    private Numbers() {}

    static boolean isNumber(ShapeKind kind) {
        return WIDER.containsKey(kind);
    }

    static Conversion between(ShapeKind from, ShapeKind to) {
        Codec<Object> source = Shapes.codecOf(Shapes.plain(from));
        if (from == to) return new Conversion(Fit.ALWAYS, (in, out) -> out.writeRaw(in.bytesOfNext(source)));
        Codec<Object> target = Shapes.codecOf(Shapes.plain(to));
        String change = "it was saved as %s, and this build has %s"
                .formatted(Shapes.nameOf(source.shape()), Shapes.nameOf(target.shape()));
        boolean widens = WIDER.getOrDefault(from, Set.of()).contains(to);
        return new Conversion(widens ? Fit.ALWAYS : Fit.sometimes(change), (in, out) -> {
            Number value = (Number) source.read(in);
            out.writeRaw(exactly(value, target)
                    .orElseThrow(
                            () -> new StateException("%s, which cannot hold %s exactly".formatted(change, value))));
        });
    }

    private static Optional<byte[]> exactly(Number value, Codec<Object> target) {
        try {
            boolean special = isFloat(value) && (value.doubleValue() == 0 || !Double.isFinite(value.doubleValue()));
            byte[] bytes = target.encode(special ? value : decimal(value));
            return special || decimal((Number) target.decode(bytes)).compareTo(decimal(value)) == 0
                    ? Optional.of(bytes)
                    : Optional.empty();
        } catch (IllegalArgumentException outOfRange) {
            return Optional.empty();
        }
    }

    private static BigDecimal decimal(Number value) {
        return isFloat(value) ? new BigDecimal(value.doubleValue()) : BigDecimal.valueOf(value.longValue());
    }

    private static boolean isFloat(Number value) {
        return value instanceof Float || value instanceof Double;
    }
}
