package dev.meshkeep.sidecar.game;

import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.sidecar.protocol.Field;
import dev.meshkeep.sidecar.wire.Hangup;
import dev.meshkeep.state.Codec;
import dev.meshkeep.state.Shapes;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.state.StateException;
import dev.meshkeep.state.StateReader;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The fields of a state, a body or an answer. What a game sends must fit their shapes, or nobody could read it again. */
final class Fields {
    private static final byte[] ABSENT = {};
    private static final byte[][] NONE = {};

    final List<Field> declared;
    private final String owner;
    private final List<Shape> shapes;
    private final boolean[] opaque;

    Fields(String owner, List<Field> declared) {
        this.owner = owner;
        this.declared = declared;
        shapes = declared.stream()
                .map(field -> Translation.read(field.getShape()))
                .toList();
        opaque = new boolean[shapes.size()];
        for (int i = 0; i < opaque.length; i++) opaque[i] = Shapes.isOpaque(shapes.get(i));
    }

    Codec<byte[]> codec(int field) {
        return Codec.raw(shapes.get(field));
    }

    byte[][] absent() {
        if (shapes.isEmpty()) return NONE;
        byte[][] values = new byte[shapes.size()][];
        Arrays.fill(values, ABSENT);
        return values;
    }

    byte[][] valuesIn(ByteBuffer state) {
        Map<String, byte[]> entries = StateBlob.parse(StateBlob.bytesOf(state));
        return declared.stream()
                .map(field -> entries.getOrDefault(field.getName(), ABSENT))
                .toArray(byte[][]::new);
    }

    byte[][] check(List<ByteBuffer> sent) {
        if (sent.size() != shapes.size())
            throw Hangup.violation("%s has %d fields, and %d values came", owner, shapes.size(), sent.size());
        byte[][] values = absent();
        for (int i = 0; i < values.length; i++) {
            values[i] = bytesOf(sent.get(i));
            try {
                if (!opaque[i]) check(values[i], shapes.get(i));
            } catch (StateException e) {
                throw Hangup.violation(
                        "%s, field %s: the value is no %s: %s",
                        owner, declared.get(i).getName(), Shapes.nameOf(shapes.get(i)), String.valueOf(e.getMessage()));
            }
        }
        return values;
    }

    static byte[] bytesOf(ByteBuffer value) {
        boolean isWhole = value.arrayOffset() == 0 && value.remaining() == value.array().length;
        return isWhole ? value.array() : StateBlob.bytesOf(value);
    }

    /** For a shape with no opaque part. */
    static void check(byte[] value, Shape shape) {
        StateReader in = new StateReader(value);
        skip(in, shape);
        in.expectEnd();
    }

    private static void skip(StateReader in, Shape shape) {
        switch (shape.getKind()) {
            case BOOLEAN, BYTE -> in.skip(1);
            case SHORT, USHORT -> in.skip(2);
            case INT, UINT, FLOAT -> in.skip(4);
            case LONG, DOUBLE -> in.skip(8);
            case VEC3 -> in.skip(12);
            case UUID, QUAT -> in.skip(16);
            case STRING -> in.skip(Math.max(0, in.readUShort() - 1));
            case BYTES -> in.skip(in.readUShort());
            case LARGE_BYTES -> in.skip(in.readInt());
            case ENUM -> {
                int position = in.readInt();
                if (position < 0 || position >= shape.getNames().size())
                    throw new StateException("it has no constant " + position);
            }
            case NULLABLE -> skipParts(in, shape, in.readBoolean() ? 1 : 0);
            case LIST, MAP -> skipParts(in, shape, in.readInt());
            case RECORD -> skipParts(in, shape, 1);
            case OPAQUE -> throw new IllegalStateException("an opaque part has no length");
        }
    }

    private static void skipParts(StateReader in, Shape shape, int times) {
        if (times < 0) throw new StateException("its count is " + times);
        for (int i = 0; i < times; i++) {
            for (Shape part : shape.getParts()) skip(in, part);
        }
    }
}
