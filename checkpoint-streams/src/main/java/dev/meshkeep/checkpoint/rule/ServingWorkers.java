package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.schemas.event.ControlRow;
import dev.meshkeep.schemas.event.ServingRow;
import dev.meshkeep.schemas.event.ServingWorker;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The live workers that load entities on demand, and carry failed messages back. */
final class ServingWorkers {
    private static final String ROW = "serving";

    private final Ledger ledger;
    private ServingRow row;

    ServingWorkers(Ledger ledger) {
        this.ledger = ledger;
        ControlRow stored = ledger.row(ROW);
        row = stored == null ? new ServingRow(List.of(), List.of()) : (ServingRow) stored.getBody();
    }

    /** A worker keeps its place, so the courier changes only with its fence. */
    void serve(long incarnation, List<String> types) {
        Map<Long, ServingWorker> workers = new LinkedHashMap<>();
        row.getWorkers().forEach(worker -> workers.put(worker.getIncarnation(), worker));
        workers.put(incarnation, new ServingWorker(incarnation, types));
        store(
                List.copyOf(workers.values()),
                Stream.concat(row.getTypes().stream(), types.stream())
                        .distinct()
                        .toList());
    }

    void remove(long incarnation) {
        List<ServingWorker> others = row.getWorkers().stream()
                .filter(worker -> worker.getIncarnation() != incarnation)
                .toList();
        if (others.size() < row.getWorkers().size()) store(others, row.getTypes());
    }

    /** 0 if there is none. */
    long courier() {
        return row.getWorkers().isEmpty() ? 0 : row.getWorkers().get(0).getIncarnation();
    }

    /** How the keys of the entities that are loaded on demand begin. */
    List<String> keyPrefixes() {
        return row.getTypes().stream().map(type -> type + ":").toList();
    }

    boolean isOnDemand(String key) {
        return !row.getTypes().isEmpty() && row.getTypes().contains(typeOf(key));
    }

    /** Those that would load a key, in an order of its own, so that keys spread and few move when a worker comes or goes. */
    List<Long> candidatesFor(String key) {
        String type = typeOf(key);
        return row.getWorkers().stream()
                .filter(worker -> worker.getTypes().contains(type))
                .map(ServingWorker::getIncarnation)
                .sorted(Comparator.comparingLong(worker -> mix(worker + mix(key.hashCode()))))
                .toList();
    }

    private static long mix(long value) {
        long mixed = (value ^ (value >>> 31)) * 0x9E3779B97F4A7C15L;
        return (mixed ^ (mixed >>> 29)) * 0x9E3779B97F4A7C15L;
    }

    private static String typeOf(String key) {
        return key.substring(0, Math.max(0, key.indexOf(':')));
    }

    private void store(List<ServingWorker> workers, List<String> types) {
        row = new ServingRow(workers, types);
        ledger.putRow(ROW, new ControlRow(row));
    }
}
