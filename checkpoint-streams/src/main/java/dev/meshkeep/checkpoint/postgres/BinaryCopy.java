package dev.meshkeep.checkpoint.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyManager;

/** Rows on their way into a table by binary {@code COPY}. PostgreSQL stores the first while the later ones are written. */
final class BinaryCopy implements AutoCloseable {
    private static final byte[] SIGNATURE = "PGCOPY\n\377\r\n\0".getBytes(ISO_8859_1);
    private static final int BUFFER_BYTES = 64 << 10;
    private static final byte JSONB_VERSION = 1;

    private final CopyIn copy;
    private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);

    BinaryCopy(CopyManager manager, String table, String columns) throws SQLException {
        copy = manager.copyIn("copy %s (%s) from stdin (format binary)".formatted(table, columns));
        // No flags, and no extension of the header.
        buffer.put(SIGNATURE).putInt(0).putInt(0);
    }

    void beginRow(int values) throws SQLException {
        room(Short.BYTES).putShort((short) values);
    }

    /** @param type its name in PostgreSQL */
    void add(String type, @Nullable Object value) throws SQLException {
        ByteBuffer out = room(Integer.BYTES + Long.BYTES);
        if (value == null) {
            out.putInt(-1);
            return;
        }
        switch (type) {
            case "int8" -> out.putInt(Long.BYTES).putLong((Long) value);
            case "float4" -> out.putInt(Float.BYTES).putFloat((Float) value);
            case "bool" -> out.putInt(1).put((byte) ((Boolean) value ? 1 : 0));
            case "bytea", "text" -> {
                byte[] bytes = value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value;
                out.putInt(bytes.length);
                write(bytes);
            }
            case "jsonb" -> {
                byte[] bytes = ((String) value).getBytes(UTF_8);
                out.putInt(1 + bytes.length).put(JSONB_VERSION);
                write(bytes);
            }
            default -> throw new IllegalArgumentException("no column has the type " + type);
        }
    }

    void finish() throws SQLException {
        beginRow(-1);
        flush();
        copy.endCopy();
    }

    private void write(byte[] bytes) throws SQLException {
        if (bytes.length <= BUFFER_BYTES) {
            room(bytes.length).put(bytes);
        } else {
            flush();
            copy.writeToCopy(bytes, 0, bytes.length);
        }
    }

    private ByteBuffer room(int bytes) throws SQLException {
        if (buffer.remaining() < bytes) flush();
        return buffer;
    }

    private void flush() throws SQLException {
        copy.writeToCopy(buffer.array(), 0, buffer.position());
        buffer.clear();
    }

    /** An unfinished copy would keep the connection from every other statement. */
    @Override
    public void close() throws SQLException {
        if (copy.isActive()) copy.cancelCopy();
    }
}
