package dev.meshkeep.lab.drill.ledger;

import java.io.PrintWriter;
import java.util.List;
import java.util.Map;

/**
 * What the {@link Checker} found. Every count is 0 in a sound world.
 *
 * @param lostAcknowledged changes that a worker saw acknowledged, and that the store's history lacks
 * @param duplicates items that are stored twice, and entities that are alive twice
 * @param missing items that are not stored, and records that are not alive
 * @param mismatched entities that are alive in another state than the store's, or stored in one that nobody wrote
 * @param examples the first few of those, for people
 * @param lost the changes that the store's history lacks, acknowledged or not
 */
public record Findings(
        int lostAcknowledged, int duplicates, int missing, int mismatched, List<String> examples, List<Change> lost) {
    public boolean isSound() {
        return lostAcknowledged + duplicates + missing + mismatched == 0;
    }

    /** With the records that a count of the store lacks, or has too many. */
    public Findings andMissing(long records) {
        int more = Math.toIntExact(records);
        return new Findings(
                lostAcknowledged,
                duplicates + Math.max(0, -more),
                missing + Math.max(0, more),
                mismatched,
                examples,
                lost);
    }

    /** Adds the counts to a result that is printed as JSON. */
    public Map<String, Object> addTo(Map<String, Object> result) {
        result.put("lostAcknowledged", lostAcknowledged);
        result.put("duplicates", duplicates);
        result.put("missing", missing);
        result.put("mismatched", mismatched);
        result.put("violations", examples);
        return result;
    }

    public void print(PrintWriter out) {
        out.printf(
                "%s: %d acknowledged changes lost, %d doubled, %d missing, %d mismatched.%n",
                isSound() ? "Passed" : "FAILED", lostAcknowledged, duplicates, missing, mismatched);
        examples.forEach(example -> out.println("  " + example));
    }
}
