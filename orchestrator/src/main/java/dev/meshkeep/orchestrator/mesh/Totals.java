package dev.meshkeep.orchestrator.mesh;

/** What one orchestrator has done while it led. */
final class Totals {
    long moves;
    long deaths;
    long fences;
    long recoveries;
    double recoverySeconds;
    double lastRecoverySeconds;

    MeshView.TotalsCard card() {
        return new MeshView.TotalsCard(moves, deaths, fences, recoveries, recoverySeconds, lastRecoverySeconds);
    }
}
