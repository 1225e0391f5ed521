package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.schemas.event.Assignment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an orchestrator decided. The caller commits the entries to the assignments topic, in order and in one
 * transaction, and only then starts the steps. If the commit fails, that orchestrator must be thrown away.
 */
public record Decisions(List<Entry> entries, List<Step> steps) {
    /** One record of the assignments topic. A null value deletes the key. */
    public record Entry(String key, @Nullable Assignment value) {}

    /** Work outside the orchestrator, which the caller repeats until it succeeds and then reports. */
    public sealed interface Step {}

    /** End the incarnation on every partition, then call {@link Orchestrator#fenced}. */
    public record FenceStep(long incarnation) implements Step {}

    /** Clear every partition page by page, with the term as the sender, then call {@link Orchestrator#cleared}. */
    public record ClearStep(long id, String by) implements Step {}
}
