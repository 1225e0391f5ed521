package dev.meshkeep.sidecar;

import dev.meshkeep.sidecar.game.Outlet;
import dev.meshkeep.sidecar.protocol.ClosingCause;
import dev.meshkeep.sidecar.protocol.Command;
import dev.meshkeep.sidecar.protocol.Convert;
import dev.meshkeep.sidecar.protocol.Converted;
import dev.meshkeep.sidecar.wire.Hangup;
import dev.meshkeep.sidecar.wire.Protocol;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The frames of a game that has said hello, within the limits of time and memory. */
final class GameLine implements Outlet {
    private static final int MAX_UNSENT_BYTES = 64 << 20;
    private static final int PAUSE_AT_BYTES = 4 << 20;
    private static final int LARGE_FRAME_BYTES = 64 << 10;
    private static final long CONVERT_NANOS = 10_000_000_000L;

    /** What a decoded command takes, beside its values. */
    private static final int COMMAND_BYTES = 512;

    private final FrameChannel channel;
    private final MemoryBudget.Share memory;

    /** Those that a {@link Converted} has overtaken. */
    private final Queue<Command> overtaken = new ArrayDeque<>();

    private long overtakenBytes;
    private long workerBytes;
    private int lastLength;

    /** What has ended the line inside the core, which takes it for one record that cannot be read. */
    private @Nullable Exception failure;

    GameLine(FrameChannel channel, MemoryBudget.Share memory) {
        this.channel = channel;
        this.memory = memory;
    }

    /** Null if none has come. */
    @Nullable
    Command next() throws IOException {
        if (!overtaken.isEmpty()) return overtaken.remove();
        overtakenBytes = 0;
        return read();
    }

    boolean hasOvertaken() {
        return !overtaken.isEmpty();
    }

    /** Whether the game is so far behind that the core should give it nothing more. */
    boolean isBackedUp() {
        return channel.unsentBytes() > PAUSE_AT_BYTES;
    }

    /** Throws if the game cannot go on. */
    void check(long footprintBytes) throws IOException {
        if (failure instanceof IOException closed) throw closed;
        if (failure instanceof Hangup hangup) throw hangup;
        workerBytes = footprintBytes;
        charge();
    }

    @Override
    public void tell(Object event) {
        if (channel.unsentBytes() <= MAX_UNSENT_BYTES) channel.send(event);
        else if (failure == null) failure = new Hangup(ClosingCause.STALLED, "the game does not read its events");
    }

    @Override
    public Converted convert(Convert request) {
        long deadlineNanos = System.nanoTime() + CONVERT_NANOS;
        try {
            check(workerBytes);
            channel.send(request);
            for (long leftNanos; (leftNanos = deadlineNanos - System.nanoTime()) > 0; ) {
                Command command = read();
                if (command == null) {
                    channel.await(leftNanos / 1_000_000 + 1);
                } else if (command.getBody() instanceof Converted converted) {
                    return converted;
                } else {
                    overtaken.add(command);
                    overtakenBytes += COMMAND_BYTES + 2L * lastLength;
                    charge();
                }
            }
            throw new Hangup(ClosingCause.STALLED, "the game did not answer a Convert within 10 s");
        } catch (IOException | Hangup e) {
            failure = e;
            throw new Hangup(ClosingCause.STALLED, "the game is not there to convert it");
        }
    }

    @Override
    public void wake() {
        channel.wake();
    }

    private @Nullable Command read() throws IOException {
        lastLength = channel.nextLength(Protocol.MAX_FRAME_BYTES);
        // Before anything is allocated for it.
        if (lastLength > LARGE_FRAME_BYTES)
            memory.set(workerBytes + overtakenBytes + channel.unsentBytes() + 2L * lastLength);
        return lastLength < 0 ? null : channel.take(lastLength);
    }

    private void charge() {
        memory.set(workerBytes + overtakenBytes + channel.bufferBytes());
    }
}
