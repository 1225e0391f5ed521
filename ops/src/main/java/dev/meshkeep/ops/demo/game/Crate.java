package dev.meshkeep.ops.demo.game;

import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Persist;

/** Cargo. It lies in a district, or rides in a ship. */
final class Crate extends Thing {
    static final EntityType<Crate> TYPE =
            saved(EntityType.inWorld("crate", Crate::new)).build();

    @Persist("goods")
    Goods goods = Goods.FISH;

    @Persist("voyages")
    int voyages;
}
