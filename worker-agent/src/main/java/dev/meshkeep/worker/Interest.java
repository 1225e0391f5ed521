package dev.meshkeep.worker;

import dev.meshkeep.space.Area;
import java.util.Collection;

/** Keeps chunks or instances leased, to this worker or another. When nobody wants one, it is saved and retired. */
public interface Interest extends AutoCloseable {
    /** Wants these instead, as when a player has moved. */
    void update(Collection<Area> areas);

    @Override
    void close();
}
