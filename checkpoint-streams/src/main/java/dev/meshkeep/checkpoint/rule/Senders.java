package dev.meshkeep.checkpoint.rule;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.ControlRow;
import dev.meshkeep.schemas.event.SenderRow;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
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

    /** Every part of an atomic batch rewrites its sender's row. */
    private long lastPut;

    private String lastPutName = name(0);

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

    /** Whether its requests are taken. One that is frozen is still alive. */
    boolean mayAsk(long sender) {
        SenderRow row = find(sender);
        return sender != 0 && (row == null || !(row.getFrozen() || row.getFenced()));
    }

    void meet(long incarnation, String worker) {
        if (find(incarnation) == null) put(incarnation, new SenderRow(worker, false, 0L, false));
    }

    /** Gives its worker's id, if it has said hello. */
    String freeze(long incarnation) {
        SenderRow row = Objects.requireNonNullElse(find(incarnation), new SenderRow("", false, 0L, false));
        if (mayAsk(incarnation))
            put(incarnation, new SenderRow(row.getWorker(), false, row.getLastTransactional(), true));
        return row.getWorker();
    }

    void fence(long incarnation) {
        if (isAlive(incarnation)) put(incarnation, new SenderRow("", true, 0L, false));
    }

    /** Notes a request that may be part of an intent, and says whether it is the first copy. */
    boolean advance(long incarnation, long sequence) {
        SenderRow row = requireNonNull(find(incarnation));
        if (sequence <= row.getLastTransactional()) return false;
        put(incarnation, new SenderRow(row.getWorker(), false, sequence, row.getFrozen()));
        return true;
    }

    private void put(long incarnation, SenderRow row) {
        if (incarnation != lastPut) lastPutName = name(incarnation);
        lastPut = incarnation;
        ledger.putRow(lastPutName, new ControlRow(remember(incarnation, row)));
    }

    private SenderRow remember(long incarnation, SenderRow row) {
        if (remembered.size() >= MAX_REMEMBERED) remembered.clear();
        remembered.put(incarnation, row);
        lastAsked = incarnation;
        lastFound = row;
        return row;
    }

    private static String name(long incarnation) {
        return "sender/" + Topics.hex(incarnation);
    }
}
