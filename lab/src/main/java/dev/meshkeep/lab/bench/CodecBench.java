package dev.meshkeep.lab.bench;

import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.Table;
import dev.meshkeep.schemas.entity.Entities;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.EventModel;
import dev.meshkeep.schemas.event.KeyedSave;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.event.Save;
import dev.meshkeep.schemas.event.Saves;
import dev.meshkeep.schemas.wire.Framing;
import dev.meshkeep.schemas.wire.Wire;
import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Vec3;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Whether our own Avro reader and writer are worth having. */
@Command(name = "codec", description = "Compare our Avro reader and writer with Avro's fastest, on one thread.")
final class CodecBench implements Runnable {
    private static final int ROUNDS = 7;
    private static final int SAVES = 256;
    private static final int HEADER_BYTES = 10;

    @Option(names = "--quick", description = "Shorter rounds.")
    private boolean quick;

    @Mixin
    private Output output;

    /** The median of the rounds, in nanoseconds for each save. */
    record Result(String work, double meshkeepNanos, double avroNanos) {}

    /** Returns something that depends on all of its work. */
    private interface Work {
        Object run() throws IOException;
    }

    /** Keeps the compiler from dropping the work. */
    static volatile @Nullable Object sink;

    @Override
    public void run() {
        Random random = new Random(1);
        List<KeyedSave> saves = IntStream.range(0, SAVES)
                .mapToObj(i ->
                        new KeyedSave("crate:" + i, (long) i, new Save(1L, false, false, "", null, entity(random))))
                .toList();
        EntityRecord record = new EntityRecord(
                1L, 2L, 3L, 4L, 0L, 0L, Change.SAVED, 1_900_000_000_000L, "w1", "", null, entity(random));
        List<Result> results = new ArrayList<>();
        results.addAll(compare(
                "a pack of saves",
                Wire.singleObject().checkpoints(),
                new Request(1L, 2L, true, false, new Saves(saves)),
                SAVES));
        results.addAll(compare("a version", Wire.singleObject().entities(), record, 1));
        output.result(Map.of("results", results), out -> {
            Table table = new Table("NANOSECONDS A SAVE", "MESHKEEP", "AVRO");
            results.forEach(row -> table.row(row.work, Math.round(row.meshkeepNanos), Math.round(row.avroNanos)));
            table.print(out);
        });
    }

    /** Avro gets its generated coders and its fast reader, and reuses its encoder, decoder and buffer. */
    private <T extends SpecificRecord> List<Result> compare(String name, Framing<T> ours, T event, int saves) {
        Schema schema = event.getSchema();
        SpecificDatumWriter<T> writer = new SpecificDatumWriter<>(schema, EventModel.INSTANCE);
        SpecificDatumReader<T> reader = new SpecificDatumReader<>(schema, schema, EventModel.INSTANCE);
        byte[] encoded = ours.encode(event);
        ByteArrayOutputStream buffer = new ByteArrayOutputStream();
        BinaryEncoder encoder = EncoderFactory.get().binaryEncoder(buffer, null);
        BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(encoded, null);
        Work avroWrites = () -> {
            buffer.reset();
            encoder.writeFixed(encoded, 0, HEADER_BYTES);
            writer.write(event, encoder);
            encoder.flush();
            return buffer.toByteArray();
        };
        Work avroReads = () -> reader.read(
                null,
                DecoderFactory.get().binaryDecoder(encoded, HEADER_BYTES, encoded.length - HEADER_BYTES, decoder));
        return List.of(
                race("writing " + name, () -> ours.encode(event), avroWrites, saves),
                race("reading " + name, () -> ours.decode(encoded), avroReads, saves));
    }

    private Result race(String work, Work ours, Work avro, int saves) {
        double[][] nanos = new double[2][ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            nanos[0][round] = nanosEach(ours, saves);
            nanos[1][round] = nanosEach(avro, saves);
        }
        Arrays.stream(nanos).forEach(Arrays::sort);
        return new Result(work, nanos[0][ROUNDS / 2], nanos[1][ROUNDS / 2]);
    }

    private double nanosEach(Work work, int saves) {
        int times = (quick ? 100_000 : 1_000_000) / saves;
        long startNanos = System.nanoTime();
        try {
            for (int i = 0; i < times; i++) sink = work.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return (System.nanoTime() - startNanos) / ((double) times * saves);
    }

    private static Entity entity(Random random) {
        byte[] state = new byte[350];
        random.nextBytes(state);
        return new Entity(
                "crate",
                0,
                0L,
                "",
                false,
                false,
                false,
                false,
                new Location("", "harbour", "", ""),
                Entities.motion(Pose.ORIGIN, Vec3.ZERO),
                ByteBuffer.wrap(state));
    }
}
