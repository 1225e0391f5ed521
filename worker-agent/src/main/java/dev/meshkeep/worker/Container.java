package dev.meshkeep.worker;

import dev.meshkeep.space.Area;
import java.util.function.Consumer;

/** A container under one lease of this worker. A later lease of the same container is another object. */
public interface Container {
    String id();

    Area area();

    /** False once the lease is lost. */
    boolean isLeased();

    /** Whether its restore has finished, cargo and scene objects included. */
    boolean isReady();

    /** Once it is ready: whether the store had any record in it, those that return only by key included. */
    boolean hasRecords();

    /**
     * Fills the container, once in the life of the world. The spawns and the mark that they were made are one atomic
     * write, so a crash neither repeats nor halves them, and a looted container stays empty.
     *
     * @param name what is seeded, such as {@code crates-v1}
     * @return true once the seeder has run here and is saved; false if it had run before, or the lease was lost first
     */
    Pending<Boolean> seedOnce(String name, Consumer<Seeder> seeder);

    /** Tells the planner what the container costs, in place of its estimate from entity counts. */
    void reportCost(double cost);

    /** Spawns what a container starts with. No {@link Worker#poll callback} announces these entities. */
    interface Seeder {
        /** Spawns into the container. */
        <T> T spawn(EntityType<T> type, T entity);

        <T> T spawn(EntityType<T> type, T entity, Place place);
    }
}
