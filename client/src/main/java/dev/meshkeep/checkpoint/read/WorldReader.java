package dev.meshkeep.checkpoint.read;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Reads the stored world without taking ownership. Safe on any thread.
 *
 * <p>A read is fresh: it shows every write that was in the log when it began. It is complete, or it throws {@link
 * UnavailableException} and can be made again. Deleted records are never shown or counted.
 */
public interface WorldReader {
    /** The most records in a page. */
    int MAX_PAGE = 10_000;

    /** A page ends with the record that takes its states past this many bytes. */
    int MAX_PAGE_BYTES = 16 << 20;

    /** The store that answers: {@code rocksdb} or {@code postgres}. */
    String backend();

    Optional<StoredEntity> get(String key);

    /** The records that stand in these containers, without their cargo, once each and in no particular order. */
    List<StoredEntity> inContainers(Collection<String> containerIds);

    /** The records that ride directly in these entities, once each and in no particular order. */
    List<StoredEntity> carriedBy(Collection<String> carrierKeys);

    /** The number of records in all scopes. */
    long count();

    /**
     * The number of records in a scope, carried ones included; or of those that stand in one container of it.
     *
     * @param scope empty for the public world
     * @param container empty for the whole scope
     */
    long count(String scope, String container);

    /**
     * The next records in the order of their keys' UTF-8 bytes.
     *
     * @param after empty at the start, and then the {@link ScanPage#next} of the page before
     * @param limit from 1 to {@link #MAX_PAGE}
     */
    ScanPage scan(Filter filter, String after, int limit);

    /** A view that does not wait for a barrier. It shows committed state, which may be behind the log. */
    WorldReader stale();

    /** Scans to the end. A record that matches all the while is met exactly once. */
    default void forEach(Filter filter, Consumer<StoredEntity> action) {
        ScanPage page = scan(filter, "", MAX_PAGE);
        page.entities().forEach(action);
        while (!page.isLast()) {
            page = scan(filter, page.next(), MAX_PAGE);
            page.entities().forEach(action);
        }
    }
}
