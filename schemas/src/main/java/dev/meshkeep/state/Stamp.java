package dev.meshkeep.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.schemas.event.Shape;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/**
 * The entry of a state that says how its other entries are laid out. An entry has the shape that is spelt out here, or
 * else that of the first schema that declares it.
 *
 * @param schemas fingerprints: the writer's or 0, and then those of the entries that it only carried along
 */
public record Stamp(List<Long> schemas, Map<String, Shape> shapes) {
    /** So short that the usual stamp takes 16 bytes with its name and length. */
    public static final String ENTRY = "#sc";

    private static final byte FORMAT = 1;
    private static final byte[] UTF8_ENTRY = ENTRY.getBytes(UTF_8);
    private static final Codec<List<Long>> OTHERS = Codecs.listOf(Codecs.LONG);
    private static final Codec<Map<String, Shape>> SHAPES = Codecs.mapOf(Codecs.STRING, Shapes.CODEC);

    public static Stamp of(StateSchema writer) {
        return new Stamp(List.of(writer.fingerprint()), Map.of());
    }

    /** The schemas that a blob points to. A damaged one points to none. */
    public static List<Long> schemasOf(ByteBuffer blob) {
        try {
            byte[] stamp = StateBlob.find(blob, UTF8_ENTRY);
            return stamp == null
                    ? List.of()
                    : decode(stamp).schemas.stream()
                            .filter(schema -> schema != 0)
                            .toList();
        } catch (StateException damaged) {
            return List.of();
        }
    }

    public static Stamp decode(byte[] bytes) {
        StateReader in = new StateReader(bytes);
        byte format = in.readByte();
        if (format != FORMAT) throw new StateException("its stamp has format %d; this build reads 1".formatted(format));
        long writer = in.readLong();
        if (in.remaining() == 0) return new Stamp(List.of(writer), Map.of());
        List<Long> schemas = OTHERS.read(in);
        schemas.add(0, writer);
        Stamp stamp = new Stamp(schemas, SHAPES.read(in));
        in.expectEnd();
        return stamp;
    }

    public byte[] encode() {
        StateWriter out = new StateWriter();
        out.writeByte(FORMAT);
        out.writeLong(schemas.get(0));
        if (schemas.size() > 1 || !shapes.isEmpty()) {
            OTHERS.write(out, schemas.subList(1, schemas.size()));
            SHAPES.write(out, shapes);
        }
        return out.toByteArray();
    }
}
