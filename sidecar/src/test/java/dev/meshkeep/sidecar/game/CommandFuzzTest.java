package dev.meshkeep.sidecar.game;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.meshkeep.sidecar.Sample;
import dev.meshkeep.sidecar.protocol.Command;
import dev.meshkeep.sidecar.protocol.ContainerTaken;
import dev.meshkeep.sidecar.protocol.Done;
import dev.meshkeep.sidecar.protocol.Drain;
import dev.meshkeep.sidecar.protocol.Failed;
import dev.meshkeep.sidecar.protocol.Hello;
import dev.meshkeep.sidecar.protocol.SaveNow;
import dev.meshkeep.sidecar.wire.Hangup;
import dev.meshkeep.sidecar.wire.Protocol;
import dev.meshkeep.testkit.TestMesh;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.specific.SpecificData;
import org.junit.jupiter.api.Test;

/** Whatever a game sends ends in a result or a {@link Hangup}, and never in another exception. */
class CommandFuzzTest {
    private static final List<String> WORDS =
            List.of("", "west", "east", "hero:ada", "bank:1", "gold", "\0", "a\tmail/b", "x".repeat(600));

    @Test
    void damagedFramesAreReadOrRefused() {
        Random random = new Random(1);
        int read = 0;
        int refused = 0;
        for (int i = 0; i < 30_000; i++) {
            Command command = (Command) any(Command.getClassSchema(), random, 0);
            byte[] frame = Sample.framed(Protocol.COMMANDS, command);
            assertThat(Protocol.COMMANDS.read(frame, 4, frame.length - 4)).isEqualTo(command);
            for (int flips = random.nextInt(3); flips >= 0; flips--)
                frame[4 + random.nextInt(frame.length - 4)] = (byte) random.nextInt();
            try {
                Protocol.COMMANDS.read(
                        frame, 4, random.nextInt(4) == 0 ? random.nextInt(frame.length - 4) : frame.length - 4);
                read++;
            } catch (Hangup expected) {
                refused++;
            }
        }
        assertThat(List.of(read, refused)).allMatch(count -> count > 1_000);
    }

    @Test
    void aFewBytesCannotAskForMuchMemoryOrStack() {
        // An Update with two thousand million values, and one with a value of that length.
        assertRefused("00060280808080" + "08", "elements");
        assertRefused("00060202feffffff" + "0f", "cut short");
        // A Converted whose entry's shape is a list of lists without end.
        assertRefused("00020200" + "220002".repeat(10_000), "too deep");
    }

    @Test
    void wellFormedNonsenseLeavesTheWorkerWhole() {
        Random random = new Random(2);
        int hangups = 0;
        try (TestMesh mesh = TestMesh.seeded(3).containers("west", "east").start()) {
            ScriptedGame game = new ScriptedGame(mesh, "a");
            mesh.runUntilQuiet();
            for (int i = 0; i < 20_000; i++) {
                Command command = (Command) any(Command.getClassSchema(), random, 0);
                if (command.getBody() instanceof Drain
                        || command.getBody() instanceof ContainerTaken
                        || command.getBody().getClass().getSimpleName().startsWith("Cache")) continue;
                try {
                    if (i % 200 == 0) game.send(Sample.login("hero:" + i));
                    game.send(1_000 + i, command.getBody());
                } catch (Hangup expected) {
                    hangups++;
                }
                if (i % 50 == 0) mesh.runFor(Duration.ofMillis(20));
            }
            assertThat(List.of(
                            hangups,
                            game.waiting(Done.class).size(),
                            game.waiting(Failed.class).size()))
                    .allMatch(count -> count > 500);
            game.events().clear();
            // The nonsense may have opened watches under the small ids.
            while (game.newId() < 5) {}
            game.call(new SaveNow(game.claim("hero:last"), Sample.gold(1), ""));
        }
    }

    @Test
    void anyHelloIsTakenOrRefusedWithAReason() {
        Random random = new Random(3);
        int refused = 0;
        for (int i = 0; i < 5_000; i++) {
            Hello hello = Sample.hello("a");
            IndexedRecord part = List.<IndexedRecord>of(
                            hello,
                            hello.getTypes().get(2),
                            hello.getTypes().get(2).getState(),
                            hello.getMessages().get(0))
                    .get(random.nextInt(4));
            Schema.Field field = part.getSchema()
                    .getFields()
                    .get(random.nextInt(part.getSchema().getFields().size()));
            part.put(field.pos(), any(field.schema(), random, 0));
            try {
                var unused = new GameSession(hello, null, random);
            } catch (IllegalArgumentException | Hangup expected) {
                assertThat(expected.getMessage()).isNotBlank();
                refused++;
            }
        }
        assertThat(refused).isBetween(500, 4_500);
    }

    private static void assertRefused(String hex, String why) {
        byte[] frame = HexFormat.of().parseHex(hex);
        assertThatThrownBy(() -> Protocol.COMMANDS.read(frame, 0, frame.length))
                .isInstanceOf(Hangup.class)
                .hasMessageContaining(why);
    }

    /** Small numbers and a few words, so that commands meet each other's entities. */
    private static Object any(Schema schema, Random random, int depth) {
        return switch (schema.getType()) {
            case NULL, FIXED -> null;
            case BOOLEAN -> random.nextBoolean();
            case INT -> random.nextInt(9) == 0 ? random.nextInt() : random.nextInt(5);
            case LONG -> random.nextInt(9) == 0 ? random.nextLong() : random.nextLong(-60, 5);
            case FLOAT -> random.nextInt(40) == 0 ? Float.POSITIVE_INFINITY : random.nextFloat();
            case DOUBLE -> random.nextGaussian();
            case STRING -> WORDS.get(random.nextInt(WORDS.size()));
            case BYTES -> ByteBuffer.allocate(random.nextInt(9) == 0 ? 3 : 8);
            case ENUM ->
                classOf(schema)
                        .getEnumConstants()[
                        random.nextInt(schema.getEnumSymbols().size())];
            case UNION ->
                any(schema.getTypes().get(random.nextInt(schema.getTypes().size())), random, depth);
            case MAP -> random.nextBoolean() ? Map.of() : Map.of("coins", any(schema.getValueType(), random, depth));
            case ARRAY ->
                Stream.generate(() -> any(schema.getElementType(), random, depth + 1))
                        .limit(depth > 4 ? 0 : random.nextInt(5) / 2)
                        .toList();
            case RECORD -> {
                IndexedRecord record = (IndexedRecord) SpecificData.newInstance(classOf(schema), schema);
                schema.getFields().forEach(field -> record.put(field.pos(), any(field.schema(), random, depth)));
                yield record;
            }
        };
    }

    private static Class<?> classOf(Schema schema) {
        try {
            return Class.forName(schema.getFullName());
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }
}
