package dev.meshkeep.schemas.wire;

import dev.meshkeep.schemas.event.EventModel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;
import org.jspecify.annotations.Nullable;

/** Avro's binary encoding of one event type, behind a header. Safe on any thread. */
final class Datums<T> implements ValueReader<T> {
    private static final SpecificData MODEL = EventModel.INSTANCE;
    private static final ThreadLocal<ArrayEncoder> ENCODER = ThreadLocal.withInitial(ArrayEncoder::new);

    private final DatumWriter<T> writer;
    private final DatumReader<T> reader;
    private final Function<DirectReader, @Nullable Object> direct;
    private final String name;

    /** Reads data written with one schema as another, and writes with the latter. */
    Datums(Schema written, Schema current) {
        writer = new SpecificDatumWriter<>(current, MODEL);
        reader = new SpecificDatumReader<>(written, current, MODEL);
        direct = DirectReader.of(written, current);
        name = current.getName();
    }

    byte[] write(byte[] header, T event) {
        ArrayEncoder encoder = ENCODER.get();
        try {
            encoder.reset();
            encoder.writeFixed(header);
            writer.write(event, encoder);
            return encoder.toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public T read(byte[] value, int offset) {
        try {
            DirectReader in = new DirectReader(value, offset);
            @SuppressWarnings("unchecked") // It was chosen by the schema of T.
            T known = (T) direct.apply(in);
            if (known != null && in.isAtEnd()) return known;
        } catch (RuntimeException e) {
            throw undecodable(name, e);
        }
        return readWhole(reader, name, value, offset);
    }

    static <D> D readWhole(DatumReader<D> reader, String name, byte[] value, int offset) {
        try {
            BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(value, offset, value.length - offset, null);
            D datum = reader.read(null, decoder);
            if (!decoder.isEnd()) {
                throw new IOException("bytes are left after its end");
            }
            return datum;
        } catch (IOException | RuntimeException | StackOverflowError e) {
            throw undecodable(name, e);
        }
    }

    private static UndecodableException undecodable(String name, Throwable cause) {
        return new UndecodableException("the value is no %s: %s".formatted(name, cause), cause);
    }
}
