package dev.meshkeep.sidecar;

import dev.meshkeep.sidecar.protocol.Command;
import dev.meshkeep.sidecar.protocol.Event;
import dev.meshkeep.sidecar.wire.FrameOutput;
import dev.meshkeep.sidecar.wire.Hangup;
import dev.meshkeep.sidecar.wire.Protocol;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One game's socket, which never blocks. For one thread, but for {@link #wake}. */
@SuppressWarnings("ByteBufferBackingArray") // It allocates its own buffer.
final class FrameChannel implements AutoCloseable {
    private static final int CHUNK_BYTES = 128 << 10;

    private final SocketChannel socket;
    private final Selector selector;
    private final SelectionKey key;
    private final FrameOutput out = new FrameOutput();
    private ByteBuffer in = emptyBuffer(CHUNK_BYTES);
    private boolean isDrained = true;

    FrameChannel(SocketChannel socket) throws IOException {
        this.socket = socket;
        socket.configureBlocking(false);
        selector = Selector.open();
        key = socket.register(selector, SelectionKey.OP_READ);
        out.write(Protocol.preamble());
    }

    /** The first bytes that have come and are not taken, or null until there are so many. */
    byte @Nullable [] peek(int length) throws IOException {
        if (!has(length)) return null;
        return Arrays.copyOfRange(in.array(), in.position(), in.position() + length);
    }

    void skip(int length) {
        in.position(in.position() + length);
    }

    /** That of the next frame, or -1 until it is known. */
    int nextLength(int limit) throws IOException {
        if (!has(Integer.BYTES)) return -1;
        int length = in.getInt(in.position());
        if (length < 0 || length > limit)
            throw Hangup.violation(
                    "a frame of %s bytes is over the limit of %d", Integer.toUnsignedString(length), limit);
        return length;
    }

    /** The next frame, whose length this is, or null until all of it has come. */
    @Nullable
    Command take(int length) throws IOException {
        if (!has(Integer.BYTES + length)) return null;
        Command command = Protocol.COMMANDS.read(in.array(), in.position() + Integer.BYTES, length);
        skip(Integer.BYTES + length);
        if (in.capacity() > CHUNK_BYTES && in.remaining() <= CHUNK_BYTES) resize(CHUNK_BYTES);
        return command;
    }

    void send(Object event) {
        out.add(Protocol.EVENTS, new Event(event));
    }

    int unsentBytes() {
        return out.size();
    }

    long bufferBytes() {
        return (long) out.capacity() + in.capacity();
    }

    void flush() throws IOException {
        if (out.size() > 0) out.writeTo(socket);
    }

    /** Writes what it can, and waits until there is something to read or room to write, or until it is woken. */
    void await(long millis) throws IOException {
        flush();
        key.interestOps(SelectionKey.OP_READ | (out.size() > 0 ? SelectionKey.OP_WRITE : 0));
        if (millis > 0) selector.select(millis);
        else selector.selectNow();
        isDrained = !selector.selectedKeys().remove(key) || !key.isReadable();
    }

    void endOutput() throws IOException {
        socket.shutdownOutput();
    }

    void wake() {
        selector.wakeup();
    }

    /** Passes over what has come, since closing a socket with unread bytes would also drop those that the game has not read. */
    void discardInput() throws IOException {
        skip(in.remaining());
        has(1);
    }

    @Override
    public void close() throws IOException {
        try (socket) {
            selector.close();
        }
    }

    private boolean has(int length) throws IOException {
        while (in.remaining() < length) {
            if (isDrained) return false;
            if (in.capacity() < length) resize(length);
            else if (in.capacity() - in.position() < length || !in.hasRemaining())
                in.compact().flip();
            int room = Math.min(CHUNK_BYTES, in.capacity() - in.limit());
            int read = socket.read(ByteBuffer.wrap(in.array(), in.limit(), room));
            if (read < 0) throw new EOFException("the game has closed its connection");
            in.limit(in.limit() + read);
            isDrained = read < room;
        }
        return true;
    }

    private void resize(int capacity) {
        in = emptyBuffer(capacity).clear().put(in).flip();
    }

    private static ByteBuffer emptyBuffer(int capacity) {
        return ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN).flip();
    }
}
