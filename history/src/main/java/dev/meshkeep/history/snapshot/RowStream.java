package dev.meshkeep.history.snapshot;

import dev.meshkeep.checkpoint.log.Catalogs;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.history.replay.Origin;
import dev.meshkeep.history.replay.Row;
import dev.meshkeep.history.replay.World;
import dev.meshkeep.state.SchemaCatalog;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.function.Consumer;

/** A world on its way between a command and the service. Records travel as they are encoded, and can be read once. */
public final class RowStream implements World {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int MAX_RECORD_BYTES = 40 << 20;

    private final DataInputStream in;
    private final Origin origin;
    private final SchemaCatalog schemas;

    public RowStream(InputStream bytes) throws IOException {
        in = new DataInputStream(new BufferedInputStream(bytes, BUFFER_BYTES));
        if (in.readLong() != Row.FINGERPRINT) {
            throw new IllegalArgumentException("the command and the service must be of the same version of Meshkeep");
        }
        origin = new Origin(in.readUTF(), in.readLong(), in.readUTF());
        schemas = Catalogs.decode(readSized(0));
    }

    public static void write(World world, OutputStream bytes) throws IOException {
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(bytes, BUFFER_BYTES));
        out.writeLong(Row.FINGERPRINT);
        out.writeUTF(world.origin().source());
        out.writeLong(world.origin().asOf());
        out.writeUTF(world.origin().worldId());
        byte[] schemas = Catalogs.encode(world.schemas());
        out.writeInt(schemas.length);
        out.write(schemas);
        try {
            world.forEach(row -> write(row, out));
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        // No key is empty, so this marks the end, and a stream that broke off never looks whole.
        out.writeUTF("");
        out.flush();
    }

    private static void write(Row row, DataOutputStream out) {
        try {
            out.writeUTF(row.key());
            out.writeInt(row.encoded().length);
            out.write(row.encoded());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Origin origin() {
        return origin;
    }

    @Override
    public SchemaCatalog schemas() {
        return schemas;
    }

    private byte[] readSized(int least) throws IOException {
        int length = in.readInt();
        if (length < least || length > MAX_RECORD_BYTES) {
            throw new IllegalArgumentException("a record cannot have %d bytes".formatted(length));
        }
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        return bytes;
    }

    @Override
    public void forEach(Consumer<Row> action) {
        try {
            for (String key = in.readUTF(); !key.isEmpty(); key = in.readUTF()) {
                action.accept(new Row(key, readSized(Row.HEADER_BYTES)));
            }
        } catch (IOException e) {
            throw new UnavailableException("the transfer broke off before the last entity", e);
        }
    }

    @Override
    public void close() {
        try {
            in.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
