package dev.meshkeep.lab.conformance;

import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.sidecar.protocol.Recall;
import dev.meshkeep.sidecar.wire.Protocol;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Stands between a driver and its sidecar, so that a recall can be kept from the game while it trades. */
final class Relay implements AutoCloseable {
    private final ServerSocket entrance;
    private final int sidecarPort;
    private final Rig rig;
    private volatile @Nullable CompletableFuture<Void> gate;
    private volatile boolean isHolding;

    Relay(Rig rig, int sidecarPort) {
        this.rig = rig;
        this.sidecarPort = sidecarPort;
        try {
            entrance = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        var unused = rig.inThread(this::accept);
    }

    int port() {
        return entrance.getLocalPort();
    }

    /** Keeps the next recall back, and all that follows it. */
    void holdNextRecall() {
        gate = new CompletableFuture<>();
    }

    boolean isHolding() {
        return isHolding;
    }

    void release() {
        CompletableFuture<Void> closed = gate;
        gate = null;
        if (closed != null) closed.complete(null);
    }

    @Override
    public void close() {
        release();
        try {
            entrance.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void accept() {
        try {
            while (true) {
                Socket game = entrance.accept();
                var unused = rig.inThread(() -> serve(game));
            }
        } catch (IOException closed) {
            // The suite is over.
        }
    }

    private void serve(Socket game) {
        try (game;
                Socket sidecar = new Socket(InetAddress.getLoopbackAddress(), sidecarPort)) {
            game.setTcpNoDelay(true);
            sidecar.setTcpNoDelay(true);
            var unused = rig.inThread(() -> passCommands(game, sidecar));
            passEvents(new DataInputStream(new BufferedInputStream(sidecar.getInputStream())), game.getOutputStream());
        } catch (IOException eitherIsGone) {
            // Closing the other tells it so.
        }
    }

    private static void passCommands(Socket game, Socket sidecar) {
        try (sidecar) {
            game.getInputStream().transferTo(sidecar.getOutputStream());
        } catch (IOException eitherIsGone) {
            // As above.
        }
    }

    private void passEvents(DataInputStream sidecar, OutputStream game) throws IOException {
        game.write(sidecar.readNBytes(Protocol.PREAMBLE_BYTES));
        while (true) {
            int header = sidecar.readInt();
            byte[] frame = new byte[Integer.reverseBytes(header)];
            sidecar.readFully(frame);
            CompletableFuture<Void> closed = gate;
            if (closed != null && Protocol.EVENTS.read(frame, 0, frame.length).getBody() instanceof Recall) {
                isHolding = true;
                closed.join();
                isHolding = false;
            }
            game.write(ByteBuffer.allocate(Integer.BYTES + frame.length)
                    .putInt(header)
                    .put(frame)
                    .array());
        }
    }
}
