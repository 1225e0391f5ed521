package dev.meshkeep.worker;

import java.time.Duration;

/**
 * How a worker stands with the mesh.
 *
 * @param isMember false while it joins again after being declared dead
 * @param isCutOff no heartbeat has landed for the mesh's timeout, so it may have been declared dead without knowing
 * @param hasRoom false once the backlog is full, when calls that write throw {@link MeshException}
 * @param oldestUnsaved the age of the oldest known change that a crash now could lose
 * @param verdictLag how long its oldest request has waited for the service
 */
public record Health(
        boolean isMember,
        boolean isCutOff,
        boolean hasRoom,
        Duration oldestUnsaved,
        Duration verdictLag,
        long backlogBytes) {}
