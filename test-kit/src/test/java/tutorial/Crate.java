package tutorial;

import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Persist;

final class Crate {
    static final EntityType<Crate> TYPE =
            EntityType.inWorld("crate", Crate::new).annotatedFields().build();

    @Persist
    int gold;
}
