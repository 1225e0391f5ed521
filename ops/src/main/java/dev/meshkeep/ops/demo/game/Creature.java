package dev.meshkeep.ops.demo.game;

import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Persist;
import java.util.Locale;

/** An animal that roams the districts, and so from worker to worker. */
final class Creature extends Thing {
    static final EntityType<Creature> TYPE = saved(EntityType.inWorld("creature", Creature::new))
            .displayName(creature -> creature.species.name().toLowerCase(Locale.ROOT))
            .serverDriven()
            .build();

    enum Species {
        DEER,
        BOAR,
        WOLF
    }

    @Persist("species")
    Species species = Species.DEER;

    @Persist("scars")
    int scars;
}
