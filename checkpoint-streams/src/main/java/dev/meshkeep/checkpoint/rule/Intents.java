package dev.meshkeep.checkpoint.rule;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.schemas.AtomicParts;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.ControlRow;
import dev.meshkeep.schemas.event.Frozen;
import dev.meshkeep.schemas.event.Intent;
import dev.meshkeep.schemas.event.IntentRange;
import dev.meshkeep.schemas.event.Part;
import java.util.ArrayList;
import java.util.List;

/** The intents of the incarnations whose home this partition is, from their arrival until they are done. */
final class Intents {
    private static final String RANGES = "intents/";

    private final Ledger ledger;

    Intents(Ledger ledger) {
        this.ledger = ledger;
    }

    void add(long incarnation, Intent intent) {
        IntentRange range = range(incarnation);
        ledger.putRow(name(incarnation, range.getNext()), new ControlRow(intent));
        setRange(incarnation, range.getFirst(), range.getNext() + 1);
    }

    /** Forgets those with no part after a sequence number. */
    void dropThrough(long incarnation, long sequence) {
        IntentRange range = range(incarnation);
        long first = range.getFirst();
        for (; first < range.getNext(); first++) {
            List<Part> parts = get(incarnation, first).getParts();
            if (parts.get(parts.size() - 1).getSequence() > sequence) break;
            ledger.removeRow(name(incarnation, first));
        }
        if (first != range.getFirst()) setRange(incarnation, first, range.getNext());
    }

    /** No part of a batch is sent before its last intent has landed, so one without that never began. */
    void dropIncomplete(long incarnation) {
        IntentRange range = range(incarnation);
        long next = range.getNext();
        while (next > range.getFirst() && get(incarnation, next - 1).getContinues()) {
            ledger.removeRow(name(incarnation, --next));
        }
        if (next != range.getNext()) setRange(incarnation, range.getFirst(), next);
    }

    Frozen page(long incarnation, String worker, long from) {
        IntentRange range = range(incarnation);
        List<Part> parts = new ArrayList<>();
        long bytes = 0;
        for (long number = Math.max(from, range.getFirst()); number < range.getNext(); number++) {
            List<Part> more = get(incarnation, number).getParts();
            bytes += AtomicParts.bytesOf(more);
            if (bytes > AtomicParts.PAGE_BYTES && !parts.isEmpty()) return new Frozen(worker, parts, number);
            parts.addAll(more);
        }
        return new Frozen(worker, parts, 0L);
    }

    List<IntentRange> open() {
        return ledger.rowNames(RANGES).stream()
                .map(name -> (IntentRange) requireNonNull(ledger.row(name)).getBody())
                .filter(range -> range.getFirst() < range.getNext())
                .toList();
    }

    void afterFence(long incarnation) {
        dropThrough(incarnation, Long.MAX_VALUE);
        ledger.removeRow(rangeName(incarnation));
    }

    private Intent get(long incarnation, long number) {
        return (Intent) requireNonNull(ledger.row(name(incarnation, number))).getBody();
    }

    private IntentRange range(long incarnation) {
        ControlRow row = ledger.row(rangeName(incarnation));
        return row == null ? new IntentRange(incarnation, 1L, 1L) : (IntentRange) row.getBody();
    }

    private void setRange(long incarnation, long first, long next) {
        ledger.putRow(rangeName(incarnation), new ControlRow(new IntentRange(incarnation, first, next)));
    }

    private static String name(long incarnation, long number) {
        return "intent/" + Topics.hex(incarnation) + "/" + number;
    }

    private static String rangeName(long incarnation) {
        return RANGES + Topics.hex(incarnation);
    }
}
