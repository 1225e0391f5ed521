package dev.meshkeep.state;

import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.schemas.event.ShapeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the conversion between two shapes. Constants and components are matched by name, at any depth. */
final class Conversions {
    private final Map<Shape, Codec<?>> opaqueParts;
    private final boolean knowsNames;

    /**
     * @param opaqueParts the codecs of the target's opaque parts, which alone know where such a value ends
     * @param knowsNames false if the source's shape would not say that a number has a unit, or a string names a constant
     */
    Conversions(Map<Shape, Codec<?>> opaqueParts, boolean knowsNames) {
        this.opaqueParts = opaqueParts;
        this.knowsNames = knowsNames;
    }

    Conversion between(Shape from, Shape to) {
        ShapeKind source = from.getKind();
        ShapeKind target = to.getKind();
        if (source == ShapeKind.NULLABLE || target == ShapeKind.NULLABLE) return nullable(from, to);
        if (Numbers.isNumber(source) && Numbers.isNumber(target)) {
            boolean sameUnit = from.getNames().equals(to.getNames()) || !knowsNames;
            return sameUnit ? Numbers.between(source, target) : mismatch(from, to);
        }
        if (isText(source) && isText(target)) return text(from, to);
        if (source == ShapeKind.BYTES && target == ShapeKind.LARGE_BYTES)
            return copy(Codecs.BYTES, Codecs.LARGE_BYTES, Fit.ALWAYS);
        if (source == ShapeKind.LARGE_BYTES && target == ShapeKind.BYTES) {
            return copy(Codecs.LARGE_BYTES, Codecs.BYTES, Fit.sometimes("it may be over 64 KiB"));
        }
        if (source != target) return mismatch(from, to);
        return switch (source) {
            case LIST, MAP -> elements(from, to);
            case RECORD -> components(from, to);
            case OPAQUE -> verbatim(opaqueParts.get(to));
            default -> verbatim(Shapes.codecOf(to));
        };
    }

    private Conversion nullable(Shape from, Shape to) {
        boolean wasFlagged = from.getKind() == ShapeKind.NULLABLE;
        boolean isFlagged = to.getKind() == ShapeKind.NULLABLE;
        Conversion present = between(
                wasFlagged ? from.getParts().get(0) : from,
                isFlagged ? to.getParts().get(0) : to);
        boolean takesNull = isFlagged || isFreeText(to);
        Fit fit = takesNull ? Fit.ALWAYS : Fit.sometimes("it may be absent, which this build does not allow");
        return new Conversion(present.fit.worse(fit), (in, out) -> {
            // A string has a null of its own.
            boolean isPresent = wasFlagged ? in.readBoolean() : !(isFreeText(from) && in.skipNullString());
            if (isFlagged) out.writeBoolean(isPresent);
            if (isPresent) {
                present.step.run(in, out);
            } else if (!takesNull) {
                throw new StateException("it is absent, which this build does not allow");
            } else if (!isFlagged) {
                out.writeString(null);
            }
        });
    }

    private Conversion text(Shape from, Shape to) {
        Set<String> constants = Set.copyOf(to.getNames());
        List<String> lost = from.getNames().stream()
                .filter(name -> !constants.contains(name))
                .limit(10)
                .toList();
        Fit fit = Fit.ALWAYS;
        if (!isFreeText(to) && isFreeText(from) && knowsNames)
            fit = Fit.sometimes("it is any text, and this build has an enum");
        if (!isFreeText(to) && !lost.isEmpty()) fit = Fit.sometimes("this build lacks the constants " + lost);
        return copy(Shapes.codecOf(from), Shapes.codecOf(to), fit);
    }

    private Conversion elements(Shape from, Shape to) {
        List<Conversion> parts = IntStream.range(0, to.getParts().size())
                .mapToObj(i -> between(from.getParts().get(i), to.getParts().get(i)))
                .toList();
        return new Conversion(parts.stream().map(part -> part.fit).reduce(Fit.ALWAYS, Fit::worse), (in, out) -> {
            int count = in.readCount();
            out.writeInt(count);
            for (int i = 0; i < count; i++) parts.forEach(part -> part.step.run(in, out));
        });
    }

    /** A new component starts as zero or empty. One that is gone can be left out only while it still is. */
    private Conversion components(Shape from, Shape to) {
        List<String> names = from.getNames();
        List<Conversion> parts = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            int at = to.getNames().indexOf(names.get(i));
            Shape part = from.getParts().get(i);
            parts.add(at < 0 ? dropped(part) : between(part, to.getParts().get(at)));
        }
        Fit fit = Fit.ALWAYS;
        for (int i = 0; i < names.size(); i++) {
            Fit part = parts.get(i).fit;
            fit = fit.worse(new Fit(part.degree(), inComponent(names.get(i), part.reason())));
        }
        return new Conversion(fit, (in, out) -> {
            Map<String, byte[]> values = new HashMap<>();
            for (int i = 0; i < names.size(); i++) {
                StateWriter value = new StateWriter();
                try {
                    parts.get(i).step.run(in, value);
                } catch (StateException e) {
                    throw new StateException(inComponent(names.get(i), e.getMessage()), e);
                }
                values.put(names.get(i), value.toByteArray());
            }
            for (int i = 0; i < to.getNames().size(); i++) {
                byte[] value = values.get(to.getNames().get(i));
                out.writeRaw(value == null ? Shapes.zeroOf(to.getParts().get(i)) : value);
            }
        });
    }

    private static Conversion dropped(Shape part) {
        String reason = "this build lacks it, and its value would be lost";
        Codec<Object> codec = Shapes.codecOf(part);
        return new Conversion(Fit.sometimes(reason), (in, out) -> {
            if (!Arrays.equals(in.bytesOfNext(codec), Shapes.zeroOf(part))) throw new StateException(reason);
        });
    }

    private static Conversion verbatim(@Nullable Codec<?> codec) {
        return new Conversion(Fit.ALWAYS, (in, out) -> {
            if (codec == null) throw new StateException("only the game can read a part of it");
            out.writeRaw(in.bytesOfNext(codec));
        });
    }

    private static <T> Conversion copy(Codec<T> from, Codec<T> to, Fit fit) {
        return new Conversion(fit, (in, out) -> to.write(out, from.read(in)));
    }

    private static Conversion mismatch(Shape from, Shape to) {
        return Conversion.never(
                "it was saved as %s, and this build has %s".formatted(Shapes.nameOf(from), Shapes.nameOf(to)));
    }

    private static String inComponent(String name, @Nullable String reason) {
        return "component %s: %s".formatted(name, reason);
    }

    private static boolean isText(ShapeKind kind) {
        return kind == ShapeKind.STRING || kind == ShapeKind.ENUM;
    }

    private static boolean isFreeText(Shape shape) {
        return shape.getKind() == ShapeKind.STRING && shape.getNames().isEmpty();
    }
}
