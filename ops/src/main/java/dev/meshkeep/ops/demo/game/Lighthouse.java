package dev.meshkeep.ops.demo.game;

import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Persist;

/** A scene object: each harbour's scene makes its own, and the mesh supplies only its state. */
final class Lighthouse {
    static final EntityType<Lighthouse> TYPE = EntityType.<Lighthouse>scene("lighthouse")
            .annotatedFields(Lighthouse.class)
            .build();

    @Persist("shipsSeen")
    long shipsSeen;
}
