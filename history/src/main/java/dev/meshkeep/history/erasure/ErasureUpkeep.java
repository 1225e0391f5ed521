package dev.meshkeep.history.erasure;

import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.history.replay.Erasures;
import dev.meshkeep.history.snapshot.Snapshots;
import dev.meshkeep.schemas.MeshConfig;
import java.io.IOException;

/** Carries erasures through to the snapshots, to an instance's own records and to Kafka's segments. Run it every few seconds, from one thread. */
public final class ErasureUpkeep {
    /** Whatever else an instance keeps of entities. */
    public interface OwnRecords {
        void erase(Erasures erasures) throws IOException;
    }

    private final MeshConfig config;
    private final Eraser eraser;
    private final Snapshots snapshots;
    private final OwnRecords own;
    private Erasures applied = Erasures.NONE;
    private long rolledAtMs;

    public ErasureUpkeep(MeshConfig config, Requester requester, Snapshots snapshots, OwnRecords own) {
        this.config = config;
        this.eraser = new Eraser(config, requester);
        this.snapshots = snapshots;
        this.own = own;
    }

    public void run() throws IOException {
        Erasures erasures = Erasures.read(config);
        if (!erasures.equals(applied)) {
            snapshots.erase(erasures);
            own.erase(erasures);
            applied = erasures;
        }
        long nowMs = System.currentTimeMillis();
        if (erasures.latest() != 0
                && Math.abs(nowMs - rolledAtMs) >= Eraser.ROLL_EVERY.toMillis()
                && nowMs - erasures.latest() < eraser.lingering().toMillis()) {
            eraser.rollSegments();
            rolledAtMs = nowMs;
        }
    }
}
