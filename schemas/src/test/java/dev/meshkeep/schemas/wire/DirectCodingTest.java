package dev.meshkeep.schemas.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.event.Request;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.util.RandomData;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Our encoder and reader beside Avro's own, on random events. */
class DirectCodingTest {
    static List<Schema> schemas() {
        return List.of(Request.getClassSchema(), EntityRecord.getClassSchema(), Reply.getClassSchema());
    }

    @ParameterizedTest
    @MethodSource("schemas")
    void whatAvroWroteIsReadAndWrittenAgainByteForByte(Schema schema) throws IOException {
        Datums<Object> datums = new Datums<>(schema, schema);
        int direct = 0;
        for (Object event : new RandomData(schema, 500, 1L)) {
            byte[] plain = encode(schema, event, false);
            byte[] inBlocks = encode(schema, event, true);

            assertThat(datums.write(new byte[0], datums.read(plain, 0))).isEqualTo(plain);
            assertThat(datums.write(new byte[0], datums.read(inBlocks, 0))).isEqualTo(plain);
            assertThatThrownBy(() -> datums.read(Arrays.copyOf(plain, plain.length - 1), 0))
                    .isInstanceOf(UndecodableException.class);
            assertThatThrownBy(() -> datums.read(Arrays.copyOf(plain, plain.length + 1), 0))
                    .isInstanceOf(UndecodableException.class);
            DirectReader in = new DirectReader(inBlocks, 0);
            if (DirectReader.of(schema, schema).apply(in) != null && in.isAtEnd()) direct++;
        }
        assertThat(direct).as("events that took the direct way").isGreaterThan(20);
    }

    private static byte[] encode(Schema schema, Object event, boolean inBlocks) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Encoder out = inBlocks
                ? EncoderFactory.get().blockingBinaryEncoder(bytes, null)
                : EncoderFactory.get().binaryEncoder(bytes, null);
        new GenericDatumWriter<>(schema).write(event, out);
        out.flush();
        return bytes.toByteArray();
    }
}
