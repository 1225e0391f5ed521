package dev.meshkeep.lab.bench.cache;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * Keeps connections busy with GETs of random paths. It checks each status and length and discards the
 * bytes, in large reads, since a full HTTP client would be slower than the servers that it measures.
 */
final class GetLoad {
    /** One thread is slower than the faster servers, and would measure only itself. */
    private static final int THREADS = 2;

    private static final int MAX_HEAD_BYTES = 512;
    private static final long SILENCE_MILLIS = 30_000;

    private final String lengthHeader;
    private final int port;
    private final List<ByteBuffer> requests;
    private final long objectBytes;

    GetLoad(int port, String token, List<String> paths, long objectBytes) {
        this.port = port;
        this.lengthHeader = "\r\nContent-Length: " + objectBytes + "\r\n";
        this.objectBytes = objectBytes;
        this.requests = paths.stream()
                .map(path -> "GET %s HTTP/1.1\r\nHost: localhost\r\nX-Nebula-Token: %s\r\n\r\n".formatted(path, token))
                .map(request -> ByteBuffer.wrap(request.getBytes(ISO_8859_1)))
                .toList();
    }

    /** Asks for as long as given, waits for the last answers, and returns the whole answers per second. */
    double run(int connections, Duration length) {
        long startNanos = System.nanoTime();
        List<CompletableFuture<Long>> shares = IntStream.range(0, THREADS)
                .mapToObj(seed -> CompletableFuture.supplyAsync(
                        () -> ask(connections / THREADS, startNanos + length.toNanos(), seed),
                        work -> new Thread(work, "load " + seed).start()))
                .toList();
        return shares.stream().mapToLong(CompletableFuture::join).sum() * 1e9 / (System.nanoTime() - startNanos);
    }

    private long ask(int connections, long endNanos, int seed) {
        ByteBuffer buffer = ByteBuffer.allocateDirect(256 * 1024);
        SplittableRandom random = new SplittableRandom(seed);
        try (Selector selector = Selector.open()) {
            for (int i = 0; i < connections; i++) {
                SocketChannel socket =
                        SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
                Connection connection = new Connection(socket, buffer, random);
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
                        if (System.nanoTime() - endNanos < 0) {
                            connection.ask();
                        } else {
                            key.channel().close();
                            open--;
                        }
                    }
                }
            }
            return answers;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private final class Connection {
        private final SocketChannel socket;
        private final ByteBuffer buffer;
        private final SplittableRandom random;
        private boolean awaitsHead;
        private long leftBytes;

        Connection(SocketChannel socket, ByteBuffer buffer, SplittableRandom random) {
            this.buffer = buffer;
            this.random = random;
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
            if (end < 0 || !text.startsWith("HTTP/1.1 200 ") || !text.contains(lengthHeader)) {
                throw new IOException("port %d did not answer with the object: %s"
                        .formatted(port, text.lines().findFirst().orElse("")));
            }
            return end + 4 + objectBytes;
        }
    }
}
