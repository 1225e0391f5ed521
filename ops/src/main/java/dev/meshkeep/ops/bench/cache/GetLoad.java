package dev.meshkeep.ops.bench.cache;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps connections busy with GETs of random paths, from one thread. It checks each status and length and discards the
 * bytes, in large reads, since a full HTTP client would be slower than the servers that it measures.
 */
final class GetLoad {
    private static final Pattern HEAD =
            Pattern.compile("HTTP/1\\.1 200 .*?\r\nContent-Length: (\\d+)\r\n", Pattern.DOTALL);
    private static final int MAX_HEAD_BYTES = 512;
    private static final long SILENCE_MILLIS = 30_000;

    private final ByteBuffer buffer = ByteBuffer.allocateDirect(256 * 1024);
    private final SplittableRandom random = new SplittableRandom(1);
    private final int port;
    private final List<ByteBuffer> requests;
    private final long objectBytes;

    GetLoad(int port, String token, List<String> paths, long objectBytes) {
        this.port = port;
        this.objectBytes = objectBytes;
        this.requests = paths.stream()
                .map(path -> "GET %s HTTP/1.1\r\nHost: localhost\r\nX-Nebula-Token: %s\r\n\r\n".formatted(path, token))
                .map(request -> ByteBuffer.wrap(request.getBytes(ISO_8859_1)))
                .toList();
    }

    /** Asks for as long as given, waits for the last answers, and returns the whole answers per second. */
    double run(int connections, Duration length) throws IOException {
        try (Selector selector = Selector.open()) {
            long startNanos = System.nanoTime();
            for (int i = 0; i < connections; i++) {
                SocketChannel socket =
                        SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
                Connection connection = new Connection(socket);
                socket.configureBlocking(false).register(selector, SelectionKey.OP_READ, connection);
                connection.ask();
            }
            long answers = 0;
            for (int open = connections; open > 0; selector.selectedKeys().clear()) {
                if (selector.select(SILENCE_MILLIS) == 0) {
                    throw new IOException("the server on port %d stopped answering".formatted(port));
                }
                for (SelectionKey key : selector.selectedKeys()) {
                    Connection connection = (Connection) key.attachment();
                    if (connection.finishesAnswer()) {
                        answers++;
                        if (System.nanoTime() - startNanos < length.toNanos()) {
                            connection.ask();
                        } else {
                            key.channel().close();
                            open--;
                        }
                    }
                }
            }
            return answers * 1e9 / (System.nanoTime() - startNanos);
        }
    }

    private final class Connection {
        private final SocketChannel socket;
        private boolean awaitsHead;
        private long leftBytes;

        Connection(SocketChannel socket) {
            this.socket = socket;
        }

        void ask() throws IOException {
            socket.write(requests.get(random.nextInt(requests.size())).duplicate());
            awaitsHead = true;
        }

        boolean finishesAnswer() throws IOException {
            int count = socket.read(buffer.clear());
            if (count < 0) {
                throw new EOFException("the server on port %d hung up".formatted(port));
            }
            if (awaitsHead && count > 0) {
                leftBytes = lengthWithHead(count);
                awaitsHead = false;
            }
            leftBytes -= count;
            return !awaitsHead && leftBytes == 0;
        }

        /** Every server here writes its head at once, and loopback does not split it. */
        private long lengthWithHead(int count) throws IOException {
            byte[] start = new byte[Math.min(count, MAX_HEAD_BYTES)];
            buffer.get(0, start);
            String text = new String(start, ISO_8859_1);
            int end = text.indexOf("\r\n\r\n");
            Matcher head = HEAD.matcher(text);
            if (end < 0 || !head.lookingAt() || Long.parseLong(head.group(1)) != objectBytes) {
                throw new IOException("port %d did not answer with the object: %s"
                        .formatted(port, text.lines().findFirst().orElse("")));
            }
            return end + 4 + objectBytes;
        }
    }
}
