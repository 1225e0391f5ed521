package dev.meshkeep.sidecar;

import dev.meshkeep.sidecar.protocol.Claim;
import dev.meshkeep.sidecar.protocol.Content;
import dev.meshkeep.sidecar.protocol.Effects;
import dev.meshkeep.sidecar.protocol.EntityType;
import dev.meshkeep.sidecar.protocol.Field;
import dev.meshkeep.sidecar.protocol.Hello;
import dev.meshkeep.sidecar.protocol.InContainer;
import dev.meshkeep.sidecar.protocol.Layout;
import dev.meshkeep.sidecar.protocol.Lifetime;
import dev.meshkeep.sidecar.protocol.Load;
import dev.meshkeep.sidecar.protocol.MessageType;
import dev.meshkeep.sidecar.protocol.Place;
import dev.meshkeep.sidecar.protocol.Pose;
import dev.meshkeep.sidecar.protocol.Shape;
import dev.meshkeep.sidecar.protocol.ShapeKind;
import dev.meshkeep.sidecar.wire.FrameCodec;
import dev.meshkeep.sidecar.wire.FrameOutput;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.state.StateBlob;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The declarations and values of the tests' game. */
public final class Sample {
    public static final int PURSE = 0;
    public static final int WAGON = 1;
    public static final int HERO = 2;
    public static final int BANK = 3;
    public static final int DOOR = 4;
    public static final int PAY = 0;
    public static final int BALANCE = 1;
    public static final Place NOWHERE = new Place(null);
    public static final Content UNCHANGED = new Content(List.of(), null, null, null);

    private Sample() {}

    public static Hello hello(String worker) {
        List<EntityType> types = List.of(
                type("purse", Lifetime.IN_WORLD),
                type("wagon", Lifetime.IN_WORLD),
                type("hero", Lifetime.BY_KEY),
                type("bank", Lifetime.ON_DEMAND),
                type("door", Lifetime.SCENE));
        types.get(PURSE).setTravelling(List.of(number("speed")));
        types.get(WAGON).setCarrier(true);
        types.get(BANK).setIdleAfterMs(1_000);
        for (int type : List.of(HERO, BANK)) {
            types.get(type).setHandles(List.of(PAY, BALANCE));
            types.get(type).setTakesBack(List.of(PAY));
        }
        List<MessageType> messages = List.of(
                new MessageType("pay", layout(number("amount")), null),
                new MessageType("balance", layout(), List.of(number("value"))));
        return new Hello("", worker, "", "", "", types, messages, 60_000, null, null, null, null, null);
    }

    public static Field number(String name) {
        return new Field(name, shape(ShapeKind.LONG), false);
    }

    public static Shape shape(ShapeKind kind) {
        return new Shape(kind, List.of(), List.of());
    }

    public static Layout layout(Field... fields) {
        return new Layout(List.of(fields), 1, 1, Map.of(), List.of());
    }

    public static List<ByteBuffer> values(long number) {
        return List.of(ByteBuffer.wrap(Codecs.LONG.encode(number)));
    }

    public static long numberIn(List<ByteBuffer> values) {
        return Codecs.LONG.decode(StateBlob.bytesOf(values.get(0)));
    }

    public static Content gold(long gold) {
        return new Content(values(gold), null, null, null);
    }

    public static Content at(float x) {
        return new Content(List.of(), new Pose(x, 0f, 0f, 0f, 0f, 0f, 1f), null, null);
    }

    public static Place in(String container) {
        return new Place(new InContainer(container));
    }

    public static Effects effects() {
        return new Effects(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }

    public static Claim login(String key) {
        return new Claim(HERO, key, gold(0), NOWHERE, false, 0L, false);
    }

    public static <T> byte[] framed(FrameCodec<T> codec, T value) {
        FrameOutput out = new FrameOutput();
        out.add(codec, value);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            out.writeTo(Channels.newChannel(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** As the other side gets it. */
    public static <T> T throughTheWire(FrameCodec<T> codec, T value) {
        byte[] frame = framed(codec, value);
        return codec.read(frame, Integer.BYTES, frame.length - Integer.BYTES);
    }

    private static EntityType type(String name, Lifetime lifetime) {
        return new EntityType(
                name,
                lifetime,
                layout(number("gold")),
                List.of(),
                false,
                Load.USUAL,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                -1,
                0L,
                null,
                null);
    }
}
