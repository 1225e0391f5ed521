package dev.meshkeep.state;

import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.schemas.event.ShapeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The bytes of one entry, with what is known of their shape. */
public final class StoredValue {
    private final byte[] bytes;
    private final @Nullable Shape shape;
    private final @Nullable StateSchema origin;
    private final List<Shape> guesses;

    private StoredValue(byte[] bytes, @Nullable Shape shape, @Nullable StateSchema origin, List<Shape> guesses) {
        this.bytes = bytes;
        this.shape = shape;
        this.origin = origin;
        this.guesses = guesses;
    }

    public static StoredValue of(byte[] bytes, Shape shape) {
        return new StoredValue(bytes, shape, null, List.of());
    }

    /** Bytes of which nothing is known, and which a build reads as it declares the entry. */
    public static StoredValue unlabelled(byte[] bytes) {
        return ofOneOf(bytes, List.of());
    }

    /** An entry that a schema declares. */
    public static StoredValue of(byte[] bytes, StateSchema origin, String entry) {
        return new StoredValue(bytes, origin.shapeOf(entry), origin, List.of());
    }

    /** An entry that no stamp describes, in a world that knows how such entries were laid out. */
    static StoredValue ofBaseline(byte[] bytes, StateSchema baseline, Shape shape) {
        return new StoredValue(bytes, null, baseline, List.of(shape));
    }

    /** An entry that came from outside, in any of the shapes that builds have given it. */
    static StoredValue ofOneOf(byte[] bytes, List<Shape> guesses) {
        return new StoredValue(bytes, null, null, guesses);
    }

    public byte[] bytes() {
        return bytes;
    }

    /** Null if no stamp describes it. */
    public @Nullable Shape shape() {
        return shape;
    }

    /** Its shape, or else the latest that it may have. For showing it. */
    public @Nullable Shape likelyShape() {
        return shape != null || guesses.isEmpty() ? shape : guesses.get(guesses.size() - 1);
    }

    /** The same value as a codec would have written it. Throws a {@link StateException} unless that is exact. */
    public byte[] bytesFor(Codec<?> codec) {
        return bytesFor(codec.shape(), codec.opaqueParts());
    }

    /** The same without the game's codec, so an opaque part cannot be moved. */
    public byte[] bytesFor(Shape target) {
        return bytesFor(target, Map.of());
    }

    /**
     * Reads it for a caller who says how it was saved, such as an upgrade. That word counts where the stored shape cannot
     * be compared with the codec's, and an enum may be read as its position.
     */
    public <V extends @Nullable Object> V read(Codec<V> codec) {
        Shape known = knownShape();
        if (known == null || known.equals(codec.shape())) return codec.decode(bytes);
        Conversion conversion = new Conversions(codec.opaqueParts(), false).between(known, codec.shape());
        boolean incomparable = conversion.fit.degree() == Fit.Degree.NEVER
                && (Shapes.isOpaque(known)
                        || Shapes.isOpaque(codec.shape())
                        || (known.getKind() == ShapeKind.ENUM && codec.shape().getKind() == ShapeKind.INT));
        boolean asItIs = shape == null ? !conversion.fit.isAlways() : incomparable;
        return codec.decode(asItIs ? bytes : conversion.apply(bytes));
    }

    @Nullable
    StateSchema origin() {
        return shape == null ? null : origin;
    }

    Fit fit(Shape target) {
        Shape known = knownShape();
        return known == null || known.equals(target)
                ? Fit.ALWAYS
                : new Conversions(Map.of(), shape != null).between(known, target).fit;
    }

    private @Nullable Shape knownShape() {
        return shape == null && origin == null ? null : likelyShape();
    }

    private byte[] bytesFor(Shape target, Map<Shape, Codec<?>> opaqueParts) {
        Conversions conversions = new Conversions(opaqueParts, shape != null);
        if (shape != null)
            return shape.equals(target)
                    ? bytes
                    : conversions.between(shape, target).apply(bytes);
        List<byte[]> readings = guesses.stream()
                .filter(guess -> !guess.equals(target) && parsesAs(guess))
                .map(guess -> conversions.between(guess, target).apply(bytes))
                .collect(Collectors.toCollection(ArrayList::new));
        if (readings.isEmpty()) return bytes;
        if (origin == null && parsesAs(target)) readings.add(bytes);
        if (readings.stream().allMatch(reading -> Arrays.equals(reading, readings.get(0)))) return readings.get(0);
        throw new StateException(
                "it does not say which build wrote it, and the builds of this world read it differently");
    }

    private boolean parsesAs(Shape guess) {
        try {
            Shapes.codecOf(guess).decode(bytes);
            return true;
        } catch (StateException other) {
            return false;
        }
    }
}
