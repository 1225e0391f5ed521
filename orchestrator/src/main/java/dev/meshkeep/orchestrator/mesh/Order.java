package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.orchestrator.planner.Hint;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.ClearOrder;
import dev.meshkeep.schemas.event.CordonOrder;
import dev.meshkeep.schemas.event.DrainOrder;
import dev.meshkeep.schemas.event.HintOrder;
import dev.meshkeep.schemas.event.PinOrder;
import org.jspecify.annotations.Nullable;

/**
 * An operator's wish. Any instance may write one to the assignments topic, where the leader reads it. The factories
 * throw an {@link IllegalArgumentException} that names what is wrong.
 *
 * @param body null to lift the order that has this key
 */
public record Order(String key, @Nullable Object body) {
    /** Replaces a container's authored hint; null brings that back. */
    public static Order hint(String container, @Nullable String hint) {
        Limits.checkKey("container id", container);
        return new Order(
                Keys.HINT + container,
                hint == null ? null : new HintOrder(container, Hint.parse(hint).toString()));
    }

    /** Keeps a container on a worker; null frees it. */
    public static Order pin(String container, @Nullable String worker) {
        Limits.checkKey("container id", container);
        return new Order(
                Keys.PIN + container,
                worker == null ? null : new PinOrder(container, Limits.checkKey("worker id", worker)));
    }

    public static Order cordon(String worker, boolean on) {
        return new Order(Keys.CORDON + Limits.checkKey("worker id", worker), on ? new CordonOrder(worker) : null);
    }

    public static Order drain(String worker, boolean on) {
        return new Order(Keys.DRAIN + Limits.checkKey("worker id", worker), on ? new DrainOrder(worker) : null);
    }

    /** Has a parked container dealt again. */
    public static Order unpark(String container) {
        return new Order(Keys.PARKED + Limits.checkKey("container id", container), null);
    }

    /** Deletes every record. The id is random, and names the order in {@link Orchestrator#clearedBy}. */
    public static Order clear(long id, String by) {
        return new Order(Keys.clear(id), new ClearOrder(id, Limits.checkText("caller's name", by), 0L, false, 0L));
    }

    public Decisions.Entry at(long wallMs) {
        return new Decisions.Entry(key, body == null ? null : new Assignment(wallMs, body));
    }
}
