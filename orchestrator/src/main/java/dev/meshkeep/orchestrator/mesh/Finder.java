package dev.meshkeep.orchestrator.mesh;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds a container by what a person types: its id or its part's, whole or in part, in any letter case. */
final class Finder {
    /** The best first. */
    private enum Match {
        ID,
        WHOLE_NAME,
        SOME_OF_A_NAME,
        NONE
    }

    private record Candidate(LeaseState leaseState, Match match, boolean elsewhere) {}

    private Finder() {}

    /** Among equal matches, one in the given scope wins. */
    static Optional<LeaseState> best(Collection<LeaseState> all, String text, String scope) {
        return all.stream()
                .map(one -> new Candidate(
                        one, matchOf(one, text), !one.shape.scope().equals(scope)))
                .filter(candidate -> candidate.match != Match.NONE)
                .min(Comparator.comparing(Candidate::match).thenComparing(Candidate::elsewhere))
                .map(Candidate::leaseState);
    }

    private static Match matchOf(LeaseState leaseState, String text) {
        if (leaseState.id.equals(text)) return Match.ID;
        String part = leaseState.lease.getContainer().getPart();
        if (leaseState.id.equalsIgnoreCase(text) || part.equalsIgnoreCase(text)) return Match.WHOLE_NAME;
        String names = leaseState.id + "\n" + leaseState.shape.scope() + "/" + part;
        return names.toLowerCase(Locale.ROOT).contains(text.toLowerCase(Locale.ROOT))
                ? Match.SOME_OF_A_NAME
                : Match.NONE;
    }
}
