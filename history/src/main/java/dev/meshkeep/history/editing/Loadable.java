package dev.meshkeep.history.editing;

import dev.meshkeep.history.versions.State;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.state.SchemaCatalog;

/** Keeps a write from outside from storing a state that the workers could not load. */
public final class Loadable {
    private Loadable() {}

    /** The state of a type that no worker has declared is its writer's own business. */
    public static void check(Entity entity, SchemaCatalog catalog) {
        String type = entity.getTypeName();
        if (catalog.of(type).isEmpty() && catalog.baselineOf(type) == null) return;
        State state = State.of(entity, catalog);
        if (!state.problem().isEmpty())
            throw new IllegalArgumentException(
                    "state: no worker could load this %s, since %s".formatted(type, state.problem()));
        for (State.Field field : state.fields()) {
            if (!field.declared() && !state.isOpaque(field.name())) {
                throw new IllegalArgumentException(
                        "state: the field %s of this %s is %s".formatted(field.name(), type, field.type()));
            }
        }
    }
}
