package dev.meshkeep.sidecar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.sidecar.protocol.Closing;
import dev.meshkeep.sidecar.protocol.Command;
import dev.meshkeep.sidecar.protocol.Hello;
import dev.meshkeep.sidecar.protocol.Joined;
import dev.meshkeep.sidecar.protocol.Tick;
import dev.meshkeep.sidecar.wire.Protocol;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.HexFormat;
import java.util.function.BooleanSupplier;
import org.awaitility.Awaitility;

/** A script on a real socket. It reads and ticks only while the test waits on it. */
final class SocketGame extends Script implements AutoCloseable {
    private final SocketChannel socket;
    private final ByteBuffer in = ByteBuffer.allocate(4 << 20).order(ByteOrder.LITTLE_ENDIAN);
    private boolean hasPreamble;
    private boolean ticks;

    SocketGame(String address) throws IOException {
        socket = SocketChannel.open(
                address.startsWith("tcp:")
                        ? new InetSocketAddress(
                                InetAddress.getLoopbackAddress(),
                                Integer.parseInt(address.substring(address.lastIndexOf(':') + 1)))
                        : UnixDomainSocketAddress.of(address));
        socket.configureBlocking(false);
    }

    static SocketGame greeting(String address, Hello hello) throws IOException {
        SocketGame game = new SocketGame(address);
        game.write(Protocol.preamble());
        game.send(hello);
        return game;
    }

    static SocketGame joined(String address, Hello hello) throws IOException {
        SocketGame game = greeting(address, hello);
        game.take(Joined.class);
        game.ticks = true;
        return game;
    }

    /** Stops ticking, and waits for the last frame. */
    Closing closing() {
        ticks = false;
        return take(Closing.class);
    }

    void write(byte[] bytes) {
        try {
            for (ByteBuffer left = ByteBuffer.wrap(bytes); left.hasRemaining(); ) socket.write(left);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void send(long call, Object command) {
        write(Sample.framed(Protocol.COMMANDS, new Command(call, command)));
    }

    @Override
    protected void await(BooleanSupplier condition) {
        Awaitility.await()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofMinutes(1))
                .until(() -> {
                    if (ticks) send(new Tick(-1));
                    boolean isOpen = read();
                    if (condition.getAsBoolean()) return true;
                    if (!isOpen)
                        throw new EOFException("the sidecar closed the connection after " + waiting(Closing.class));
                    return false;
                });
    }

    private boolean read() throws IOException {
        boolean isOpen = socket.read(in) >= 0;
        in.flip();
        if (!hasPreamble && in.remaining() >= Protocol.PREAMBLE_BYTES) {
            byte[] preamble = new byte[Protocol.PREAMBLE_BYTES];
            in.get(preamble);
            assertThat(HexFormat.of().formatHex(preamble)).isEqualTo("4d4b534301000000");
            hasPreamble = true;
        }
        while (hasPreamble && in.remaining() >= 4 && in.remaining() - 4 >= in.getInt(in.position())) {
            byte[] frame = new byte[in.getInt()];
            in.get(frame);
            heard(Protocol.EVENTS.read(frame, 0, frame.length).getBody());
        }
        in.compact();
        return isOpen;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
