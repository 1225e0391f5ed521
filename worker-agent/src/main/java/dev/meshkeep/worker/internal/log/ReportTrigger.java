package dev.meshkeep.worker.internal.log;

/** Something has happened that the orchestrator waits for. */
public final class ReportTrigger {
    private boolean pulled = true;

    public void reportSoon() {
        pulled = true;
    }

    public boolean isPulled() {
        return pulled;
    }

    public void reset() {
        pulled = false;
    }
}
