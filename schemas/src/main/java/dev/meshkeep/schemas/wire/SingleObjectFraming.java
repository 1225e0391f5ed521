package dev.meshkeep.schemas.wire;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;

/** Avro's single-object encoding: C3 01, the schema's 64-bit fingerprint, then the datum. */
final class SingleObjectFraming<T> implements Framing<T> {
    private static final int HEADER_BYTES = 10;

    private final byte[] header;
    private final Datums<T> datums;
    private final Versions versions;
    private final Map<Long, ValueReader<T>> others = new ConcurrentHashMap<>();

    SingleObjectFraming(Versions versions) {
        Schema schema = versions.own();
        header = ByteBuffer.allocate(HEADER_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put((byte) 0xC3)
                .put((byte) 1)
                .putLong(SchemaNormalization.parsingFingerprint64(schema))
                .array();
        datums = new Datums<>(schema, schema);
        this.versions = versions;
    }

    @Override
    public byte[] encode(T event) {
        return datums.write(header, event);
    }

    @Override
    public T decode(byte[] value) {
        if (value.length < HEADER_BYTES || value[0] != header[0] || value[1] != header[1]) {
            throw new UndecodableException("the value does not start with Avro's single-object header", null);
        }
        if (Arrays.equals(value, 0, HEADER_BYTES, header, 0, HEADER_BYTES)) {
            return datums.read(value, HEADER_BYTES);
        }
        long fingerprint = ByteBuffer.wrap(value).order(ByteOrder.LITTLE_ENDIAN).getLong(2);
        return others.computeIfAbsent(fingerprint, this::readerOf).read(value, HEADER_BYTES);
    }

    private ValueReader<T> readerOf(long fingerprint) {
        return versions.<T>readerOf(fingerprint)
                .orElseThrow(() -> new UndecodableException(
                        "the schema with fingerprint %016x is no known version of %s; is it from a later release?"
                                .formatted(fingerprint, versions.own().getName()),
                        null));
    }
}
