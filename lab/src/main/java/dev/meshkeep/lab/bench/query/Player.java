package dev.meshkeep.lab.bench.query;

import dev.meshkeep.checkpoint.rule.EpochRule;
import dev.meshkeep.schemas.entity.Entities;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Persist;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;

/** A player of about 300 bytes, whose values follow from its number. */
final class Player {
    record Item(int id, short count, long serial) {}

    static final EntityType<Player> TYPE = declared("player").indexed("gold").build();

    /** Two types that differ only in their index, for the cost of a save. */
    static final EntityType<Player> INDEXED =
            declared("indexed").indexed("gold").build();

    static final EntityType<Player> PLAIN = declared("plain").build();

    private static final int ITEMS = 10;

    @Persist
    long gold;

    @Persist
    long xp;

    @Persist
    int level;

    @Persist
    String guild = "";

    @Persist
    List<Item> bag = new ArrayList<>();

    private static EntityType.Builder<Player> declared(String name) {
        return EntityType.byKey(name, Player::new).annotatedFields();
    }

    static Player numbered(long number) {
        SplittableRandom random = new SplittableRandom(number);
        Player player = new Player();
        player.gold = random.nextLong(1L << 40);
        player.xp = random.nextLong(1L << 40);
        player.level = random.nextInt(1, 61);
        player.guild = "guild " + random.nextInt(10_000);
        for (int i = 0; i < ITEMS; i++)
            player.bag.add(new Item(random.nextInt(5_000), (short) random.nextInt(64), random.nextLong()));
        return player;
    }

    static String keyOf(EntityType<Player> type, int number) {
        SplittableRandom random = new SplittableRandom(number);
        return type.name() + ":" + new UUID(random.nextLong(), random.nextLong());
    }

    /** A tool's write of the state that a worker would save. */
    Edit asEdit(EntityType<Player> type, String container) {
        StateBlob.Builder state = new StateBlob.Builder();
        type.definition().state().write(this, Map.of(), state);
        Entity entity = new Entity(
                type.name(),
                0,
                0L,
                "",
                false,
                true,
                false,
                false,
                new Location("", container, "", ""),
                Entities.motion(Pose.ORIGIN, Vec3.ZERO),
                ByteBuffer.wrap(state.build()));
        return Edit.newBuilder()
                .setEntity(entity)
                .setEpoch(EpochRule.ANY)
                .setExpectedVersion(EpochRule.ANY)
                .setSavedBy("bench")
                .build();
    }
}
