package dev.meshkeep.server.cache;

import dev.meshkeep.cache.store.StoredObject;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.http.MetaData;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.SocketChannelEndPoint;
import org.eclipse.jetty.server.HttpStream;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.IO;
import org.jspecify.annotations.Nullable;

/** Writes an object's headers and bytes, blocking, and leaves the response to be ended. */
final class BodySender {
    private static final int COPY_BYTES = 128 * 1024;

    /** A selector does not wake when the deadline closes its socket. */
    private static final long RECHECK_MILLIS = 200;

    /** One for each transfer that has run at once. Making and closing one takes five system calls. */
    private final Queue<Selector> idleSelectors = new ConcurrentLinkedQueue<>();

    void send(Exchange exchange, StoredObject object) throws IOException {
        exchange.describeObject(Exchange.headerOf(object.checksum()));
        FileChannel file = object.file();
        // Under TLS the end point is of another type, and the bytes have to pass through this process.
        if (file != null
                && exchange.endPoint() instanceof SocketChannelEndPoint socket
                && exchange.request().getConnectionMetaData().getHttpVersion() == HttpVersion.HTTP_1_1) {
            exchange.request().addHttpStreamWrapper(stream -> new AnnouncedLength(stream, object.size()));
            Content.Sink.write(exchange.response(), false, BufferUtil.EMPTY_BUFFER);
            transfer(file, object.size(), socket);
        } else {
            exchange.response().getHeaders().put(HttpHeader.CONTENT_LENGTH, object.size());
            copy(object, exchange.response());
        }
    }

    /** Has the kernel send the file's pages, which Jetty has no way to ask for. */
    private void transfer(FileChannel file, long size, SocketChannelEndPoint socket) throws IOException {
        Selector idle = idleSelectors.poll();
        Selector writable = idle != null ? idle : Selector.open();
        try {
            // Being registered also keeps the descriptor from being closed and reused in the middle of a transfer.
            socket.getChannel().register(writable, SelectionKey.OP_WRITE);
            long end = file.position() + size;
            for (long position = file.position(); position < end; ) {
                long sent = file.transferTo(position, end - position, socket.getChannel());
                position += sent;
                socket.notIdle();
                if (sent == 0 && file.size() < end) {
                    throw new EOFException("the object's file was cut short while it was being sent");
                }
                if (position < end) {
                    writable.select(ready -> {}, RECHECK_MILLIS);
                }
            }
        } finally {
            writable.keys().forEach(SelectionKey::cancel);
            writable.selectNow();
            idleSelectors.add(writable);
        }
    }

    /** Call it once no transfer is running. */
    void close() {
        idleSelectors.forEach(IO::close);
    }

    private static void copy(StoredObject object, Content.Sink response) throws IOException {
        byte[] buffer = new byte[COPY_BYTES];
        for (long left = object.size(); left > 0; ) {
            int count = object.body().readNBytes(buffer, 0, (int) Math.min(left, buffer.length));
            if (count == 0) {
                throw new EOFException("the stored object is shorter than its size");
            }
            Content.Sink.write(response, false, ByteBuffer.wrap(buffer, 0, count));
            left -= count;
        }
    }

    /** Adds the length below the layer of Jetty that insists on writing that many bytes by itself. */
    private static final class AnnouncedLength extends HttpStream.Wrapper {
        private final long length;

        AnnouncedLength(HttpStream stream, long length) {
            super(stream);
            this.length = length;
        }

        @Override
        public void send(
                MetaData.Request request,
                MetaData.@Nullable Response head,
                boolean last,
                ByteBuffer bytes,
                Callback done) {
            super.send(request, head == null ? null : withLength(head), last, bytes, done);
        }

        private MetaData.Response withLength(MetaData.Response head) {
            HttpFields fields = HttpFields.build(head.getHttpFields()).put(HttpHeader.CONTENT_LENGTH, length);
            return new MetaData.Response(head.getStatus(), head.getReason(), head.getHttpVersion(), fields, length);
        }
    }
}
