package dev.meshkeep.schemas.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.schemas.event.ControlRow;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.state.StateBlob;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.message.BinaryMessageEncoder;
import org.apache.avro.util.RandomData;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FramingFuzzTest {
    private static final int HEADER_BYTES = 10;

    /** The greatest length that Avro's varint can name, which a careless reader would allocate. */
    private static final byte[] HUGE = {-2, -1, -1, -1, 15};

    static List<Schema> schemas() {
        return List.of(
                Request.getClassSchema(),
                EntityRecord.getClassSchema(),
                Reply.getClassSchema(),
                ControlRow.getClassSchema());
    }

    @ParameterizedTest
    @MethodSource("schemas")
    void aDamagedEventIsDecodedOrCalledUndecodable(Schema schema) throws IOException {
        Framing<Object> framing = new SingleObjectFraming<>(new Versions(schema, null, false));
        BinaryMessageEncoder<Object> avro = new BinaryMessageEncoder<>(GenericData.get(), schema);
        SplittableRandom random = new SplittableRandom(1);
        int decoded = 0;
        int refused = 0;
        for (Object event : new RandomData(schema, 100, 1L)) {
            byte[] good = StateBlob.bytesOf(avro.encode(event));
            for (int i = 0; i < 20; i++) {
                try {
                    framing.decode(damage(good, random));
                    decoded++;
                } catch (UndecodableException e) {
                    refused++;
                }
            }
        }
        assertThat(decoded).isPositive();
        assertThat(refused).isPositive();
    }

    private static byte[] damage(byte[] good, RandomGenerator random) {
        byte[] bad = good.clone();
        int at = random.nextInt(random.nextInt(10) == 0 ? 0 : HEADER_BYTES, bad.length);
        switch (random.nextInt(3)) {
            case 0 -> bad[at] = (byte) random.nextInt();
            case 1 -> System.arraycopy(HUGE, 0, bad, at, Math.min(HUGE.length, bad.length - at));
            default -> bad = Arrays.copyOf(bad, at);
        }
        return bad;
    }
}
