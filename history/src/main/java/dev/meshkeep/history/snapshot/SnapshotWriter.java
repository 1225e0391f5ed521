package dev.meshkeep.history.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.log.Catalogs;
import dev.meshkeep.history.replay.Origin;
import dev.meshkeep.history.replay.Row;
import dev.meshkeep.history.replay.World;
import dev.meshkeep.schemas.event.SnapshotEntry;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.io.BinaryData;
import org.apache.avro.specific.SpecificDatumWriter;

/** Writes a world as an Avro container file, which any Avro tool can read. */
public final class SnapshotWriter implements AutoCloseable {
    private static final int BLOCK_BYTES = 256 << 10;

    private final DataFileWriter<SnapshotEntry> file =
            new DataFileWriter<>(new SpecificDatumWriter<>(SnapshotEntry.class));
    private byte[] entry = new byte[4096];

    /** Starts a stream that will hold this many entities. */
    private SnapshotWriter(OutputStream out, World world, long count) throws IOException {
        Origin origin = world.origin();
        // Snappy's blocks carry a checksum, so a damaged file is noticed.
        file.setCodec(CodecFactory.snappyCodec())
                .setSyncInterval(BLOCK_BYTES)
                .setMeta(SnapshotReader.FORMAT_KEY, SnapshotReader.FORMAT)
                .setMeta(SnapshotReader.AS_OF_KEY, origin.asOf())
                .setMeta(SnapshotReader.WORLD_KEY, origin.worldId())
                .setMeta(SnapshotReader.COUNT_KEY, digits(count))
                .setMeta(SnapshotReader.SCHEMAS_KEY, Catalogs.encode(world.schemas()))
                .create(SnapshotEntry.getClassSchema(), out);
    }

    /** Writes into an existing file, and returns the number of entities. */
    public static long write(World world, Path file, LongConsumer progress) throws IOException {
        try (FileChannel channel = FileChannel.open(
                        file, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING);
                SnapshotWriter writer = new SnapshotWriter(Channels.newOutputStream(channel), world, Long.MAX_VALUE)) {
            writer.file.flush();
            int countAt = Files.readString(file, ISO_8859_1).indexOf(digits(Long.MAX_VALUE));
            AtomicLong count = new AtomicLong();
            world.forEach(row -> {
                writer.add(row);
                progress.accept(count.incrementAndGet());
            });
            writer.file.flush();
            // A container that is cut between two blocks looks whole, so its header says how many entries there are.
            channel.write(ByteBuffer.wrap(digits(count.get()).getBytes(UTF_8)), countAt);
            return count.get();
        }
    }

    /** Appends the key and the record as it is already encoded, which together are a {@link SnapshotEntry}. */
    public void add(Row row) {
        byte[] key = row.key().getBytes(UTF_8);
        byte[] record = row.encoded();
        int recordBytes = record.length - Row.HEADER_BYTES;
        if (entry.length < key.length + record.length) entry = new byte[2 * (key.length + record.length)];
        int keyAt = BinaryData.encodeInt(key.length, entry, 0);
        System.arraycopy(key, 0, entry, keyAt, key.length);
        System.arraycopy(record, Row.HEADER_BYTES, entry, keyAt + key.length, recordBytes);
        try {
            file.appendEncoded(ByteBuffer.wrap(entry, 0, keyAt + key.length + recordBytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String digits(long count) {
        return String.format(Locale.ROOT, "%019d", count);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
