package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.ControlRow;
import dev.meshkeep.schemas.event.SenderRow;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The incarnations that a partition has met or fenced. */
final class Senders {
    private static final int MAX_REMEMBERED = 16_384;

    private final Ledger ledger;

    /** Every save asks about its sender, which should cost neither a row name nor a read. */
    private final Map<Long, SenderRow> remembered = new HashMap<>();

    private long lastAsked;
    private @Nullable SenderRow lastFound;

    Senders(Ledger ledger) {
        this.ledger = ledger;
    }

    @Nullable
    SenderRow find(long incarnation) {
        if (incarnation == lastAsked && lastFound != null) return lastFound;
        lastAsked = incarnation;
        lastFound = remembered.get(incarnation);
        if (lastFound != null) return lastFound;
        ControlRow row = ledger.row(name(incarnation));
        return row == null ? null : remember(incarnation, (SenderRow) row.getBody());
    }

    /** True for one whose Hello is still on its way: a handover may reach this partition before its target does. */
    boolean isAlive(long incarnation) {
        return incarnation != 0 && isAlive(find(incarnation));
    }

    static boolean isAlive(long incarnation, Function<String, @Nullable ControlRow> rows) {
        if (incarnation == 0) return false;
        ControlRow row = rows.apply(name(incarnation));
        return isAlive(row == null ? null : (SenderRow) row.getBody());
    }

    private static boolean isAlive(@Nullable SenderRow row) {
        return row == null || !row.getFenced();
    }

    void meet(long incarnation, String worker) {
        if (find(incarnation) == null) put(incarnation, new SenderRow(worker, false, 0L));
    }

    void fence(long incarnation) {
        if (isAlive(incarnation)) put(incarnation, new SenderRow("", true, 0L));
    }

    /** Notes a transactional request, and says whether it is the first copy. */
    boolean advance(long incarnation, SenderRow row, long sequence) {
        if (sequence <= row.getLastTransactional()) return false;
        put(incarnation, new SenderRow(row.getWorker(), false, sequence));
        return true;
    }

    private void put(long incarnation, SenderRow row) {
        ledger.putRow(name(incarnation), new ControlRow(remember(incarnation, row)));
    }

    private SenderRow remember(long incarnation, SenderRow row) {
        if (remembered.size() >= MAX_REMEMBERED) remembered.clear();
        remembered.put(incarnation, row);
        lastFound = null;
        return row;
    }

    private static String name(long incarnation) {
        return "sender/" + Topics.hex(incarnation);
    }
}
