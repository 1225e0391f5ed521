package dev.meshkeep.worker.type;

import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.schemas.event.ShapeKind;
import dev.meshkeep.state.Shapes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes shapes, values of them as JSON has them, and the changes that a refactoring brings. */
final class RandomShapes {
    private static final List<ShapeKind> NUMBERS = List.of(
            ShapeKind.BYTE,
            ShapeKind.SHORT,
            ShapeKind.USHORT,
            ShapeKind.INT,
            ShapeKind.UINT,
            ShapeKind.LONG,
            ShapeKind.FLOAT,
            ShapeKind.DOUBLE);
    private static final Map<ShapeKind, ShapeKind> WIDER = Map.of(
            ShapeKind.BYTE, ShapeKind.SHORT,
            ShapeKind.SHORT, ShapeKind.INT,
            ShapeKind.USHORT, ShapeKind.FLOAT,
            ShapeKind.INT, ShapeKind.LONG,
            ShapeKind.UINT, ShapeKind.DOUBLE,
            ShapeKind.FLOAT, ShapeKind.DOUBLE);

    private final Random random;
    private int names;

    RandomShapes(Random random) {
        this.random = random;
    }

    String newName() {
        return "n" + names++;
    }

    Shape shape(int depth) {
        return switch (random.nextInt(depth == 0 ? 6 : 11)) {
            case 0, 1 -> Shapes.plain(any(NUMBERS));
            case 2 -> Shapes.plain(any(List.of(ShapeKind.BOOLEAN, ShapeKind.STRING, ShapeKind.UUID, ShapeKind.VEC3)));
            case 3, 4 -> new Shape(ShapeKind.ENUM, newNames(), List.of());
            case 5 -> new Shape(ShapeKind.STRING, newNames(), List.of());
            case 6 -> new Shape(ShapeKind.LIST, List.of(), List.of(shape(depth - 1)));
            case 7 -> new Shape(ShapeKind.MAP, List.of(), List.of(shape(0), shape(depth - 1)));
            case 8 -> nullable(shape(depth - 1));
            default -> {
                List<String> components = newNames();
                yield new Shape(
                        ShapeKind.RECORD,
                        components,
                        components.stream().map(name -> shape(depth - 1)).toList());
            }
        };
    }

    Object value(Shape shape) {
        List<Shape> parts = shape.getParts();
        return switch (shape.getKind()) {
            case BYTE -> (byte) random.nextInt();
            case SHORT -> (short) random.nextInt();
            case USHORT -> random.nextInt(65_536);
            case INT -> random.nextInt() >> random.nextInt(32);
            case UINT -> random.nextLong(1L << 32);
            case LONG -> random.nextLong() >> random.nextInt(64);
            case FLOAT -> random.nextInt(4_000) / 8f;
            case DOUBLE -> random.nextBoolean() ? random.nextGaussian() : random.nextInt(100);
            case BOOLEAN -> random.nextBoolean();
            case UUID -> new UUID(random.nextLong(), random.nextLong()).toString();
            case VEC3 -> List.of(random.nextFloat(), 1f, -2f);
            case STRING, ENUM -> shape.getNames().isEmpty() ? "text " + random.nextInt(9) : any(shape.getNames());
            case NULLABLE -> random.nextInt(3) == 0 ? null : value(parts.get(0));
            case LIST -> several(() -> value(parts.get(0)));
            case MAP -> several(() -> record(List.of("key", "value"), parts));
            case RECORD -> record(shape.getNames(), parts);
            default -> throw new AssertionError(shape);
        };
    }

    /** One change at a random depth: a common one, which must just work, or any. */
    Shape changed(Shape shape, boolean common) {
        List<String> labels = new ArrayList<>(shape.getNames());
        List<Shape> parts = new ArrayList<>(shape.getParts());
        if (!parts.isEmpty()
                && (shape.getKind() != ShapeKind.RECORD || random.nextBoolean())
                && (common || random.nextInt(4) > 0)) {
            int at = random.nextInt(parts.size());
            Shape part = changed(parts.get(at), common);
            parts.set(
                    at,
                    shape.getKind() == ShapeKind.NULLABLE && part.getKind() == ShapeKind.NULLABLE
                            ? part.getParts().get(0)
                            : part);
        } else if (!common && labels.size() > 1 && random.nextBoolean()) {
            int at = random.nextInt(labels.size());
            labels.remove(at);
            if (!parts.isEmpty()) parts.remove(at);
        } else if (!common) {
            return NUMBERS.contains(shape.getKind()) && random.nextBoolean() ? Shapes.plain(any(NUMBERS)) : shape(1);
        } else if (!labels.isEmpty()) {
            int at = random.nextInt(labels.size() + 1);
            labels.add(at, newName());
            if (!parts.isEmpty()) parts.add(at, shape(1));
            long order = random.nextLong();
            Collections.shuffle(labels, new Random(order));
            Collections.shuffle(parts, new Random(order));
        } else {
            return WIDER.containsKey(shape.getKind()) ? Shapes.plain(WIDER.get(shape.getKind())) : nullable(shape);
        }
        return new Shape(shape.getKind(), labels, parts);
    }

    private static Shape nullable(Shape shape) {
        return shape.getKind() == ShapeKind.NULLABLE ? shape : new Shape(ShapeKind.NULLABLE, List.of(), List.of(shape));
    }

    private Map<String, Object> record(List<String> labels, List<Shape> parts) {
        Map<String, Object> values = new HashMap<>();
        for (int i = 0; i < labels.size(); i++) values.put(labels.get(i), value(parts.get(i)));
        return values;
    }

    private List<Object> several(Supplier<Object> one) {
        return Stream.generate(one).limit(random.nextInt(4)).toList();
    }

    private List<String> newNames() {
        return Stream.generate(this::newName).limit(random.nextInt(1, 5)).toList();
    }

    private <T> T any(List<T> of) {
        return of.get(random.nextInt(of.size()));
    }
}
