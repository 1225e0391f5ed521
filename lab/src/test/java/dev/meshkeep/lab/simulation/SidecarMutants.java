package dev.meshkeep.lab.simulation;

import static dev.meshkeep.lab.simulation.MutationTest.without;

import java.util.stream.Stream;

/** The mechanisms that only a game in another process needs. {@link SidecarSimulation} runs them. */
final class SidecarMutants {
    static final String PREFIX = "sidecar: ";

    private SidecarMutants() {}

    static Stream<Mutant> all() {
        return Stream.of(
                without(
                        PREFIX + "recalling before a handover",
                        "worker.internal.ownership.Handovers",
                        "!game.hasGivenUp(objects, Departure.Kind.HANDED_OVER, holder, retry)"),
                new Mutant(
                        PREFIX + "recalling before an eviction",
                        "worker.internal.ownership.Evictions",
                        "if (releases.isGivenUp(",
                        "if (true || releases.isGivenUp("),
                new Mutant(
                        PREFIX + "applying what crosses a recall",
                        "sidecar.game.Mirrors",
                        "mirror != null && worker.holds(mirror)",
                        "mirror != null && mirror.standing != Standing.RECALLED && worker.holds(mirror)"),
                without(
                        PREFIX + "giving back what stays after all",
                        "sidecar.game.Recalls",
                        "mirrors.putBack(member);"),
                without(
                        PREFIX + "putting back a failed trade",
                        "sidecar.game.Mutations",
                        "touched.forEach(mirrors::putBack);"),
                without(
                        PREFIX + "putting back a failed handler",
                        "sidecar.game.Messages",
                        "failed.forEach(Mutations.Mutation::undo);"));
    }
}
