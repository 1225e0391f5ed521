package dev.meshkeep.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.meshkeep.space.Vec3;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class StateBlobTest {
    enum Rarity {
        COMMON,
        EPIC
    }

    record Item(
            String name, int count, Rarity rarity, @Nullable Vec3 droppedAt) {}

    record Bag(
            List<Item> items, Map<UUID, Long> debts, Set<String> tags, Optional<Instant> opened, Duration cooldown) {}

    record Chain(@Nullable Chain next) {}

    private static final Codec<Bag> BAG = Codecs.recordOf(Bag.class);
    private static final Bag SAMPLE = new Bag(
            List.of(new Item("épée 🗡", 2, Rarity.EPIC, null), new Item("", -1, Rarity.COMMON, new Vec3(1, 2, 3))),
            Map.of(new UUID(1, 2), Long.MIN_VALUE),
            Set.of("cursed"),
            Optional.of(Instant.ofEpochSecond(5, 6)),
            Duration.ofMillis(1500));

    @Test
    void matchesTheReferenceBytes() {
        Map<String, byte[]> entries = new LinkedHashMap<>();
        entries.put("SupplyCrate.Ammo", Codecs.INT.encode(20));
        entries.put("SupplyCrate.IsOpen", Codecs.BOOLEAN.encode(true));
        assertThat(Base64.getEncoder().encodeToString(StateBlob.of(entries)))
                .isEqualTo("AQIAEQBTdXBwbHlDcmF0ZS5BbW1vBAAUAAAAEwBTdXBwbHlDcmF0ZS5Jc09wZW4BAAE=");
        assertThat(StateBlob.of(Map.of())).containsExactly(1, 0, 0);
        assertThat(StateBlob.parse(new byte[0])).isEmpty();
    }

    @Test
    void widensOnlyForAnEntryThatNeedsIt() {
        assertThat(StateBlob.of(Map.of("a", new byte[65_535]))[0]).isEqualTo((byte) 1);
        byte[] wide = StateBlob.of(Map.of("a", new byte[65_536], "b", new byte[] {7}));
        assertThat(wide[0]).isEqualTo((byte) 2);
        assertThat(StateBlob.parse(wide).get("a")).hasSize(65_536);
        assertThat(StateBlob.parse(wide).get("b")).containsExactly(7);
    }

    @Test
    void refusesToCutAValueShort() {
        assertThatThrownBy(() -> Codecs.STRING.encode("x".repeat(65_535))).hasMessageContaining("65534");
        assertThatThrownBy(() -> Codecs.BYTES.encode(new byte[65_536])).hasMessageContaining("LARGE_BYTES");
        assertThatThrownBy(() -> Codecs.INT.decode(Codecs.LONG.encode(1L))).hasMessageContaining("left unread");
    }

    @Test
    void roundTripsDeclaredTypes() {
        assertThat(BAG.decode(BAG.encode(SAMPLE))).isEqualTo(SAMPLE);
        assertThatThrownBy(() -> Codecs.recordOf(Chain.class)).hasMessageContaining("holds itself");
    }

    @Test
    void aToolReadsAndWritesByShapeAlone() {
        Codec<Object> tool = Shapes.codecOf(BAG.shape());
        Object plain = tool.decode(BAG.encode(SAMPLE));
        assertThat(plain.toString()).contains("{name=épée 🗡, count=2, rarity=EPIC, droppedAt=null}");
        assertThat(tool.encode(plain)).isEqualTo(BAG.encode(SAMPLE));
        assertThatThrownBy(() -> Shapes.codecOf(Codecs.INT.shape()).encode(1.5)).hasMessage("1.5 is no INT");
    }

    @Test
    void aToolTakesAWholeNumberOnlyIfItIsExact() {
        Codec<Object> tool = Shapes.codecOf(Codecs.LONG.shape());
        assertThat(tool.encode(1200.0)).isEqualTo(Codecs.LONG.encode(1200L));
        assertThat(tool.encode(Long.MAX_VALUE)).isEqualTo(Codecs.LONG.encode(Long.MAX_VALUE));
        assertThatThrownBy(() -> tool.encode(Double.parseDouble("9007199254740993.0")))
                .hasMessageContaining("without a point");
        assertThatThrownBy(() -> tool.encode("1200")).hasMessage("expected a Number, not the text '1200'");
    }

    @Test
    void damagedBytesGiveAValueOrAStateException() {
        byte[] good = StateBlob.of(
                Map.of("items", Codecs.listOf(Codecs.recordOf(Item.class)).encode(SAMPLE.items())));
        Codec<List<Item>> items = Codecs.listOf(Codecs.recordOf(Item.class));
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 20_000; round++) {
            byte[] bad = Arrays.copyOf(good, round % 4 == 0 ? 1 + random.nextInt(good.length) : good.length);
            bad[random.nextInt(bad.length)] = (byte) random.nextInt();
            try {
                StateBlob.parse(bad).values().forEach(items::decode);
            } catch (StateException expected) {
                refused++;
            }
        }
        assertThat(refused).isBetween(5_000, 19_000);
    }

    @Test
    void anEnumIsStoredByItsPosition() {
        assertThat(Codecs.enumOf(Rarity.class).encode(Rarity.EPIC)).containsExactly(1, 0, 0, 0);
        assertThat(Codecs.enumOf(Rarity.class).decode(new byte[4])).isEqualTo(Rarity.COMMON);
    }

    @Test
    void aBuilderKnowsItsOwnBlobFromAnyThatDiffers() {
        Map<String, byte[]> entries = Map.of("first", new byte[] {1, 2, 3}, "second", new byte[300]);
        byte[] blob = StateBlob.of(entries);
        StateBlob.Builder builder = new StateBlob.Builder();
        entries.forEach(builder::add);

        assertThat(builder.isSameAs(ByteBuffer.wrap(blob))).isTrue();
        assertThat(builder.isSameAs(ByteBuffer.wrap(Arrays.copyOf(blob, blob.length + 1))))
                .isFalse();
        for (int i = 0; i < blob.length; i++) {
            byte[] flipped = blob.clone();
            flipped[i] ^= 1;
            assertThat(builder.isSameAs(ByteBuffer.wrap(flipped)))
                    .as("byte %d", i)
                    .isFalse();
            assertThat(builder.isSameAs(ByteBuffer.wrap(blob, 0, i)))
                    .as("cut at %d", i)
                    .isFalse();
        }
    }
}
