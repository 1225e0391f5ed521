package dev.meshkeep.worker;

import dev.meshkeep.space.Area;

/** Where to put an entity. Its pose is relative to that place. */
public sealed interface Place {
    static Place in(Container container) {
        return new InArea(container.area());
    }

    /** A chunk or instance, whether or not anyone simulates it. */
    static Place in(Area area) {
        return new InArea(area);
    }

    /** A container that the mesh knows, on any worker. */
    static Place in(String containerId) {
        return new InContainer(containerId);
    }

    /** Inside an entity of a {@linkplain EntityType.Builder#carrier carrier} type that this worker holds. */
    static Place aboard(Object carrier) {
        return new Aboard(carrier);
    }

    /** In no container. Only for entities that are found by key. */
    static Place nowhere() {
        return new Nowhere();
    }

    /** See {@link #in(Area)}. */
    record InArea(Area area) implements Place {}

    /** See {@link #in(String)}. */
    record InContainer(String containerId) implements Place {}

    /** See {@link #aboard}. */
    record Aboard(Object carrier) implements Place {}

    /** See {@link #nowhere}. */
    record Nowhere() implements Place {}
}
