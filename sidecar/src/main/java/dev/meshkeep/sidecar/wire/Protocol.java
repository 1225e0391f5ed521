package dev.meshkeep.sidecar.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.sidecar.protocol.Command;
import dev.meshkeep.sidecar.protocol.Event;
import dev.meshkeep.sidecar.protocol.Frames;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.avro.SchemaFormatter;

/** The version and the limits of the protocol. */
public final class Protocol {
    public static final int VERSION = 1;
    public static final int PREAMBLE_BYTES = 8;
    public static final int MAX_HELLO_BYTES = 4 << 20;
    public static final int MAX_FRAME_BYTES = 40 << 20;

    /** The game's ids are below it. */
    public static final long ID_LIMIT = 1L << 48;

    public static final FrameCodec<Command> COMMANDS = new FrameCodec<>(Command.class, Command.getClassSchema());
    public static final FrameCodec<Event> EVENTS = new FrameCodec<>(Event.class, Event.getClassSchema());

    private static final byte[] MAGIC = "MKSC".getBytes(UTF_8);

    private Protocol() {}

    /** Avro's JSON for both directions. */
    public static String schema() {
        return SchemaFormatter.format("json/pretty", Frames.getClassSchema());
    }

    public static byte[] preamble() {
        return ByteBuffer.allocate(PREAMBLE_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(MAGIC)
                .putInt(VERSION)
                .array();
    }

    public static void checkPreamble(byte[] theirs) {
        if (!Arrays.equals(theirs, 0, MAGIC.length, MAGIC, 0, MAGIC.length))
            throw Hangup.violation("it does not speak the sidecar's protocol");
        int version = ByteBuffer.wrap(theirs).order(ByteOrder.LITTLE_ENDIAN).getInt(MAGIC.length);
        if (version != VERSION) {
            throw Hangup.violation(
                    "its SDK speaks version %d of the protocol, and this sidecar version %d; take both from one release",
                    version, VERSION);
        }
    }
}
