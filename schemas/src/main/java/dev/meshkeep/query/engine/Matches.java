package dev.meshkeep.query.engine;

import dev.meshkeep.query.QueryPage;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.state.StateException;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The first matches of a query among the records that it is offered, within its limit and a bound on bytes. For one thread. */
public final class Matches {
    /** A record that matches. */
    public record Match(String key, EntityRecord record) {}

    /** A page ends with the record that takes its states past this many bytes. */
    public static final int MAX_PAGE_BYTES = 16 << 20;

    private final CompiledQuery query;
    private final long maxBytes;
    private final TreeMap<byte[], Match> first = new TreeMap<>(Arrays::compareUnsigned);
    private long bytes;
    private long unreadable;
    private long notUpgraded;
    private long examined;

    /** Matches from this position on may have been left out. */
    private byte @Nullable [] cut;

    public Matches(CompiledQuery query, long maxBytes) {
        this.query = query;
        this.maxBytes = maxBytes;
    }

    /** Offering a record twice does no harm. */
    public void offer(String key, EntityRecord record) {
        examined++;
        try {
            if (query.isNotUpgraded(key, record)) notUpgraded++;
            if (query.matches(key, record)) keep(query.ordering().positionOf(key, record), new Match(key, record));
        } catch (StateException e) {
            unreadable++;
        }
    }

    /** Takes in what was found in another part of the world. */
    public void addAll(List<Match> found, boolean isCut, long moreUnreadable, long moreNotUpgraded, long moreExamined) {
        long notUpgradedHere = notUpgraded;
        found.forEach(match -> offer(match.key, match.record));
        unreadable += moreUnreadable;
        notUpgraded = notUpgradedHere + moreNotUpgraded;
        examined += moreExamined - found.size();
        if (!isCut) return;
        Match last = found.get(found.size() - 1);
        cutAt(SortKeys.past(query.ordering().positionOf(last.key, last.record)));
    }

    /** Takes in a count that may include records which it was offered. */
    public void notUpgradedAtLeast(long count) {
        notUpgraded = Math.max(notUpgraded, count);
    }

    /** Whether a match at this position could still be on the page. */
    public boolean hasRoomAt(byte[] position) {
        return cut == null || Arrays.compareUnsigned(position, cut) < 0;
    }

    public List<Match> found() {
        return List.copyOf(first.values());
    }

    /** Whether more may follow. */
    public boolean isCut() {
        return cut != null;
    }

    public long unreadable() {
        return unreadable;
    }

    public long notUpgraded() {
        return notUpgraded;
    }

    public long examined() {
        return examined;
    }

    /** Where the next page starts, or empty. */
    public String cursor() {
        return cut == null ? "" : query.ordering().cursorOf(first.lastEntry().getValue().key, first.lastKey());
    }

    public QueryPage toPage(FieldCatalog fields) {
        return new QueryPage(
                first.values().stream()
                        .map(match -> fields.rowOf(match.key, match.record, query))
                        .toList(),
                cursor(),
                unreadable,
                notUpgraded,
                examined);
    }

    private void keep(byte[] position, Match match) {
        if (!hasRoomAt(position)
                || !query.ordering().isPastCursor(position)
                || first.putIfAbsent(position, match) != null) return;
        bytes += bytesOf(match);
        while (first.size() > query.query().limit()
                || bytes - bytesOf(first.lastEntry().getValue()) > maxBytes) cutAt(first.lastKey());
    }

    private void cutAt(byte[] position) {
        if (!hasRoomAt(position)) return;
        cut = position;
        while (!first.isEmpty() && !hasRoomAt(first.lastKey()))
            bytes -= bytesOf(first.pollLastEntry().getValue());
    }

    private static int bytesOf(Match match) {
        return match.record.getEntity().getState().remaining();
    }
}
