package dev.meshkeep.worker.internal.saving;

import dev.meshkeep.worker.internal.roster.HeldEntity;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Visits every entity once per period, a share in each poll, so that entities spawned together cause no burst. */
final class Sweep {
    private final Queue<HeldEntity> ring = new ArrayDeque<>();
    private final long periodNanos;
    private double owed;

    Sweep(long periodNanos) {
        this.periodNanos = periodNanos;
    }

    void add(HeldEntity entity) {
        ring.add(entity);
    }

    void advance(long elapsedNanos) {
        owed = Math.min(ring.size(), owed + (double) ring.size() * elapsedNanos / periodNanos);
    }

    /** Visits what is owed while it may. Entities that are gone drop out here. */
    void run(BooleanSupplier mayGoOn, Consumer<HeldEntity> visit) {
        while (owed >= 1 && !ring.isEmpty() && mayGoOn.getAsBoolean()) {
            owed--;
            HeldEntity entity = ring.remove();
            if (!entity.isGone()) {
                ring.add(entity);
                visit.accept(entity);
            }
        }
    }
}
