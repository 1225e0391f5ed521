package dev.meshkeep.it;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** A TCP proxy on loopback, whose connections can be cut. */
final class Relay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final Queue<Socket> sockets = new ConcurrentLinkedQueue<>();
    private final AtomicInteger connections = new AtomicInteger();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    Relay(int targetPort) throws IOException {
        var unused = threads.submit(() -> {
            while (true) {
                Socket near = listener.accept();
                try {
                    Socket far = new Socket(listener.getInetAddress(), targetPort);
                    sockets.addAll(List.of(far, near));
                    connections.incrementAndGet();
                    pump(near, far);
                    pump(far, near);
                } catch (IOException targetAway) {
                    near.close();
                }
            }
        });
    }

    private void pump(Socket from, Socket to) {
        var unused = threads.submit(() -> {
            try (from;
                    to) {
                return from.getInputStream().transferTo(to.getOutputStream());
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    /** How many it has relayed so far. */
    int connections() {
        return connections.get();
    }

    void cutOldest() throws IOException {
        sockets.removeIf(Socket::isClosed);
        sockets.remove().close();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) socket.close();
        threads.shutdown();
    }
}
