package dev.meshkeep.schemas.wire;

import dev.meshkeep.transport.Retry;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.kafka.common.errors.InterruptException;

/**
 * Confluent's framing: a zero, the schema's id in four bytes, then the datum. Our own id is settled at the start, so
 * the registry is needed again only for the first value of each foreign schema.
 */
final class RegistryFraming<T> implements Framing<T> {
    private static final int HEADER_BYTES = 5;
    private static final Duration REPLICATION_DELAY = Duration.ofMillis(500);

    private final SchemaRegistry registry;
    private final Versions versions;
    private final Schema schema;

    /** Reads what was written before the mesh had a registry. */
    private final Framing<T> withoutRegistry;

    private final int id;
    private final byte[] header;
    private final Datums<T> own;
    private final Map<Integer, ValueReader<T>> foreign = new ConcurrentHashMap<>();
    private volatile int lastUnknownId = -1;

    RegistryFraming(SchemaRegistry registry, String subject, Versions versions) {
        this.registry = registry;
        this.versions = versions;
        schema = versions.own();
        withoutRegistry = new SingleObjectFraming<>(versions);
        id = registry.idFor(subject, schema);
        header = ByteBuffer.allocate(HEADER_BYTES).put((byte) 0).putInt(id).array();
        own = new Datums<>(schema, schema);
    }

    @Override
    public byte[] encode(T event) {
        return own.write(header, event);
    }

    @Override
    public T decode(byte[] value) {
        if (value.length < HEADER_BYTES || value[0] != 0) {
            return withoutRegistry.decode(value);
        }
        int written = ByteBuffer.wrap(value).getInt(1);
        return (written == id ? own : readerOf(written)).read(value, HEADER_BYTES);
    }

    private ValueReader<T> readerOf(int written) {
        ValueReader<T> reader = foreign.get(written);
        if (reader == null) {
            // Anyone may register a schema. Only one that a release has published can make a reader stop.
            Schema found = fetch(written);
            reader = versions.<T>readerOf(SchemaNormalization.parsingFingerprint64(found))
                    .orElseGet(() -> new Datums<>(found, schema));
            foreign.put(written, reader);
        }
        return reader;
    }

    private Schema fetch(int written) {
        // One node of a registry may not yet have heard of a schema that another has just given an id.
        Retry retry = Retry.every(REPLICATION_DELAY).atMost(written == lastUnknownId ? 1 : 2);
        Optional<Schema> found =
                written < 0 ? Optional.empty() : retry.until(() -> registry.schema(written), Optional::isPresent);
        // Only a second look may call a record undecodable, which has it passed over for good.
        if (found.isEmpty() && Thread.currentThread().isInterrupted())
            throw new InterruptException("the wait for a schema was interrupted");
        if (found.isEmpty()) {
            lastUnknownId = written;
            throw new UndecodableException("the registry has no schema with the id " + written, null);
        }
        if (!found.get().getFullName().equals(schema.getFullName())) {
            throw new UndecodableException(
                    "the schema with the id %d is %s, not %s"
                            .formatted(written, found.get().getFullName(), schema.getFullName()),
                    null);
        }
        return found.get();
    }
}
