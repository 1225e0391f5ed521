package dev.meshkeep.ops.demo.game;

import dev.meshkeep.space.Area;
import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.Place;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** What a district starts with. */
final class Settlers {
    private static final List<String> SHIPS = List.of("Albatross", "Petrel", "Cormorant");

    private static final List<Creature.Species> SPECIES = List.of(Creature.Species.values());

    private Settlers() {}

    /** Spawns a district's first inhabitants, and passes each on. Towards the middle there are more. */
    static void settle(Area district, Container.Seeder seeder, Consumer<Thing> spawned) {
        Random random = new Random(district.id().hashCode());
        double fromTheMiddle = district.centre()
                .minus(new Vec3(3 * Atlas.CELL, 0, 2 * Atlas.CELL))
                .length();
        for (int i = 0; i < 80 - fromTheMiddle / 4; i++) {
            Creature creature = scattered(new Creature(), 1.5f, random);
            creature.species = SPECIES.get(i % SPECIES.size());
            spawned.accept(seeder.spawn(Creature.TYPE, creature));
        }
        for (int i = 1; i <= 4; i++) {
            Merchant trader = scattered(new Merchant(), 0, random);
            trader.name = "stall " + i + " of " + district.id();
            spawned.accept(seeder.spawn(Merchant.TRADER, trader));
        }
        for (int i = 0; i < 20; i++) spawned.accept(seeder.spawn(Crate.TYPE, crate(random)));
        if (!Atlas.isHarbour(district.id())) return;
        for (String name : SHIPS) {
            Ship ship = scattered(new Ship(), 8, random);
            ship.name = name + " of " + district.id();
            spawned.accept(seeder.spawn(Ship.TYPE, ship));
            for (int berth = 0; berth < Ship.HOLD; berth++) {
                Crate cargo = crate(random);
                cargo.pose = Pose.at(0, 1, berth);
                spawned.accept(seeder.spawn(Crate.TYPE, cargo, Place.aboard(ship)));
            }
        }
    }

    static <T extends Thing> T scattered(T thing, float speed, Random random) {
        thing.pose = Pose.at((random.nextFloat() - 0.5f) * Atlas.CELL, 0, (random.nextFloat() - 0.5f) * Atlas.CELL);
        thing.head(random.nextDouble(360), speed);
        return thing;
    }

    private static Crate crate(Random random) {
        Crate crate = scattered(new Crate(), 0, random);
        crate.goods = Goods.any(random);
        return crate;
    }
}
