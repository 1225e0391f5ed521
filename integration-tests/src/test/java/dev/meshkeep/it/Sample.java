package dev.meshkeep.it;

import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Persist;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A field of every kind. Sample.cs is its twin, and sdks/state-vectors.json has the bytes of both. */
final class Sample extends Being {
    private static final Item SWORD = new Item(7, "sword", new Stats((short) 2, true, 0.5));

    static final EntityType<Sample> TYPE =
            EntityType.byKey("sample", Sample::new).annotatedFields().build();

    enum Race {
        HUMAN,
        DARK_ELF,
        ORC
    }

    enum Perk {
        SWIFT,
        NIGHT_EYES
    }

    record Stats(short level, boolean isElite, @Nullable Double luck) {}

    record Item(int id, String label, @Nullable Stats bonus) {}

    @Persist
    boolean isAlive = true;

    @Persist
    byte tilt = -3;

    @Persist
    short depth = -300;

    @Persist
    long xpTotal = 9007199254740993L;

    @Persist
    float speed = 1.5f;

    @Persist
    double mass = -0.1;

    @Persist
    String motto = "Zoë \uD83D\uDC09";

    @Persist
    @Nullable
    String nickname;

    @Persist
    byte[] skin = {0, (byte) 200, (byte) 255};

    @Persist
    UUID account = UUID.fromString("00112233-4455-6677-8899-aabbccddeeff");

    @Persist
    Vec3 home = new Vec3(1, 2, 3);

    @Persist
    Pose camp = Pose.at(4, 5, 6);

    @Persist
    Race race = Race.DARK_ELF;

    @Persist
    Set<Perk> perks = EnumSet.allOf(Perk.class);

    @Persist
    Instant born = Instant.parse("1969-12-31T23:59:58.250Z");

    @Persist
    Duration played = Duration.ofSeconds(90);

    @Persist
    @Nullable
    Integer rank;

    @Persist
    @Nullable
    Item held = SWORD;

    @Persist
    int[] scores = {1, -1};

    @Persist
    Set<String> tags = Set.of("vip");

    @Persist
    Map<String, @Nullable List<@Nullable Item>> chests = Map.of("attic", Arrays.asList(null, SWORD));

    @Persist("stats")
    Stats sheet = new Stats((short) 9, false, null);

    @Persist
    List<Item> bag = List.of(SWORD, new Item(8, "", null));

    @Persist
    long gold = 100;
}
