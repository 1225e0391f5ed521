package dev.meshkeep.schemas;

import dev.meshkeep.schemas.event.Reply;
import java.util.HashMap;
import java.util.Map;

/**
 * Follows the numbers of one receiver's replies. They leave the store before it commits, so they come again after a crash,
 * and twice while a deposed instance goes on judging. A lone broker may also lose its last ones. For one thread.
 */
public final class ReplyOrder {
    /** Where a reply stands. */
    public enum Turn {
        NEXT,
        REPEAT,
        /** Some before it were lost, so an ack no longer shows that nothing was refused. */
        AFTER_GAP
    }

    private final Map<Integer, Long> lastByPartition = new HashMap<>();

    public Turn turnOf(Reply reply) {
        long number = reply.getNumber();
        if (number == 0) return Turn.NEXT;
        long last = lastByPartition.getOrDefault(reply.getPartition(), 0L);
        if (number <= last) return Turn.REPEAT;
        lastByPartition.put(reply.getPartition(), number);
        return number == last + 1 ? Turn.NEXT : Turn.AFTER_GAP;
    }
}
