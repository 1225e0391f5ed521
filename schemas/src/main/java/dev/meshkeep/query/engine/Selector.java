package dev.meshkeep.query.engine;

import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.schemas.event.ShapeKind;
import dev.meshkeep.state.Shapes;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Picks the values at a path out of an entry of one shape.
 *
 * @param leaf the shape of those values
 * @param several whether the path goes through a list, and so may have a value for each element
 */
record Selector(Shape leaf, boolean several, Reading reading) {
    static final String SIZE = "#size";

    /** Consumes a whole value, and passes on what it picks. */
    interface Reading {
        void read(ByteBuffer in, Consumer<Object> out);
    }

    /**
     * @param at the path up to here, for errors
     * @throws IllegalArgumentException that says what the shape has instead
     */
    static Selector of(Shape given, String at, List<String> path) {
        Shape shape = Values.withAxes(given);
        if (Shapes.isOpaque(shape)) throw new IllegalArgumentException(at + " has a layout that only the game knows");
        if (Values.isScalar(shape)) return scalar(shape, at, path);
        return switch (shape.getKind()) {
            case NULLABLE -> nullable(of(shape.getParts().get(0), at, path));
            case RECORD -> component(shape, at, path);
            case LIST ->
                path.equals(List.of(SIZE))
                        ? size(shape)
                        : elements(shape.getParts().get(0), at, path);
            case MAP -> path.equals(List.of(SIZE)) ? size(shape) : entry(shape, at, path);
            default -> throw new IllegalArgumentException(at + " holds bytes, which cannot be compared");
        };
    }

    /** Nothing if the shape has no such path, as where an earlier build lacked a part. */
    static Optional<Selector> ifPresent(Shape shape, List<String> path) {
        try {
            return Optional.of(of(shape, "", path));
        } catch (IllegalArgumentException absent) {
            return Optional.empty();
        }
    }

    private static Selector scalar(Shape shape, String at, List<String> path) {
        if (!path.isEmpty())
            throw new IllegalArgumentException(
                    "%s is of type %s, and has no part %s".formatted(at, Shapes.nameOf(shape), path.get(0)));
        return new Selector(shape, false, (in, out) -> {
            Object value = Values.scalar(shape, in);
            if (value != null) out.accept(value);
        });
    }

    private static Selector nullable(Selector present) {
        return present.within((in, out) -> {
            if (in.get() != 0) present.reading.read(in, out);
        });
    }

    private static Selector component(Shape record, String at, List<String> path) {
        int wanted = path.isEmpty() ? -1 : record.getNames().indexOf(path.get(0));
        if (wanted < 0) {
            String problem =
                    path.isEmpty() ? at + " is no single value" : "%s has no part %s".formatted(at, path.get(0));
            throw new IllegalArgumentException(
                    "%s; its parts are %s".formatted(problem, String.join(", ", record.getNames())));
        }
        List<Shape> parts = record.getParts();
        Selector inner = below(parts.get(wanted), at, path);
        return inner.within((in, out) -> {
            for (int i = 0; i < parts.size(); i++) inner.readOrSkip(i == wanted, parts.get(i), in, out);
        });
    }

    private static Selector elements(Shape element, String at, List<String> path) {
        int wanted = !path.isEmpty() && path.get(0).matches("[0-9]{1,9}") ? Integer.parseInt(path.get(0)) : -1;
        Selector inner = wanted < 0 ? of(element, at, path) : below(element, at, path);
        return new Selector(inner.leaf, inner.several || wanted < 0, (in, out) -> {
            for (int i = 0, count = Values.count(in); i < count; i++)
                inner.readOrSkip(wanted < 0 || i == wanted, element, in, out);
        });
    }

    private static Selector entry(Shape map, String at, List<String> path) {
        Shape key = map.getParts().get(0);
        Shape value = map.getParts().get(1);
        if (!Values.isScalar(key)) return elements(Values.pairsOf(map), at, path);
        if (path.isEmpty())
            throw new IllegalArgumentException(
                    "%s is a map; name a key, as in %s.KEY, or ask for %s.%s".formatted(at, at, at, SIZE));
        // Nothing can follow the key of a single value, so that key may have dots in it.
        List<String> steps = Values.isScalar(value) ? List.of(String.join(".", path)) : path;
        String wanted = steps.get(0);
        Literal.check(key, "a key of " + at, wanted);
        Selector inner = below(value, at, steps);
        return inner.within((in, out) -> {
            for (int left = Values.count(in); left > 0; left--)
                inner.readOrSkip(wanted.equals(String.valueOf(Values.scalar(key, in))), value, in, out);
        });
    }

    private static Selector size(Shape collection) {
        return new Selector(Shapes.plain(ShapeKind.INT), false, (in, out) -> {
            out.accept((long) in.getInt(in.position()));
            Values.skip(collection, in);
        });
    }

    private static Selector below(Shape part, String at, List<String> path) {
        return of(part, at + "." + path.get(0), path.subList(1, path.size()));
    }

    private Selector within(Reading outer) {
        return new Selector(leaf, several, outer);
    }

    private void readOrSkip(boolean isWanted, Shape shape, ByteBuffer in, Consumer<Object> out) {
        if (isWanted) reading.read(in, out);
        else Values.skip(shape, in);
    }
}
