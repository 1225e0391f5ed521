package dev.meshkeep.sidecar;

import dev.meshkeep.sidecar.protocol.ClosingCause;
import dev.meshkeep.sidecar.protocol.Hello;
import dev.meshkeep.sidecar.wire.Hangup;
import dev.meshkeep.sidecar.wire.Protocol;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.Arrays;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** The start of a connection. A stranger gets no memory: its token is looked at before the rest of its frame is read. */
final class Handshake {
    private static final long PATIENCE_NANOS = 10_000_000_000L;

    private final FrameChannel channel;
    private final long deadlineNanos = System.nanoTime() + PATIENCE_NANOS;

    private interface Attempt<T> {
        @Nullable
        T run() throws IOException;
    }

    Handshake(FrameChannel channel) {
        this.channel = channel;
    }

    /** @param token null where the socket itself says who the game is */
    Hello run(@Nullable String token) throws IOException {
        Protocol.checkPreamble(await(() -> channel.peek(Protocol.PREAMBLE_BYTES)));
        channel.skip(Protocol.PREAMBLE_BYTES);
        await(() -> channel.peek(Integer.BYTES));
        int length = channel.nextLength(Protocol.MAX_HELLO_BYTES);
        if (token != null) checkToken(token, length);
        if (await(() -> channel.take(length)).getBody() instanceof Hello hello) return hello;
        throw Hangup.violation("the first frame is no Hello");
    }

    private void checkToken(String token, int frameLength) throws IOException {
        ByteArrayOutputStream expected = new ByteArrayOutputStream();
        // A call of 0, and the union's first branch.
        expected.write(new byte[2]);
        EncoderFactory.get().directBinaryEncoder(expected, null).writeString(token);
        byte[] start = await(() -> channel.peek(Integer.BYTES + Math.min(frameLength, expected.size())));
        if (!MessageDigest.isEqual(expected.toByteArray(), Arrays.copyOfRange(start, Integer.BYTES, start.length))) {
            throw new Hangup(
                    ClosingCause.WRONG_TOKEN,
                    "the token is not the sidecar's; give both the same MESHKEEP_SIDECAR_TOKEN");
        }
    }

    private <T> T await(Attempt<T> attempt) throws IOException {
        while (true) {
            T result = attempt.run();
            if (result != null) return result;
            long leftNanos = deadlineNanos - System.nanoTime();
            if (leftNanos <= 0) throw Hangup.violation("no Hello came within 10 s");
            channel.await(leftNanos / 1_000_000 + 1);
        }
    }
}
