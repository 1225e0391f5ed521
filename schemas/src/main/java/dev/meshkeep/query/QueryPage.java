package dev.meshkeep.query;

import java.util.List;

/**
 * One page of an answer. Its bytes are bounded, so it may be shorter than the limit before the end.
 *
 * @param after for {@link EntityQuery#after(String)}, or empty if nothing follows
 * @param unreadable how many records the query met and left out, since their state is damaged or has an unknown schema
 * @param notUpgraded at least so many records of the type, on the page or not, were saved under an older version of it. The
 *     query judged them by their values as saved, which an upgrade may change.
 * @param examined how many records it had to read, which shows whether an index served it
 */
public record QueryPage(List<Row> rows, String after, long unreadable, long notUpgraded, long examined) {}
