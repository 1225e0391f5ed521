package dev.meshkeep.server.state;

import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.orchestrator.mesh.MeshView.SetAsideRow;
import dev.meshkeep.orchestrator.mesh.Orchestrator;
import dev.meshkeep.orchestrator.service.OrchestratorService;
import dev.meshkeep.schemas.Limits;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The {@code setAside} member of the state: what workers have set aside, less what has been deleted or in play since. */
public final class SetAsideCard implements Supplier<SetAsideCard.Facts> {
    public static final Duration LOOK_EVERY = Duration.ofSeconds(1);
    private static final int MAX_LISTED = 200;

    /** The first of them, and whether there may be more. */
    public record Facts(List<SetAsideRow> entities, boolean more) {}

    private final OrchestratorService service;
    private final WorldReader reader;
    private volatile Facts last = new Facts(List.of(), false);

    public SetAsideCard(OrchestratorService service, WorldReader reader) {
        this.service = service;
        this.reader = reader.stale();
    }

    /** Reads the store, so it may block. */
    public void look() {
        if (!service.isConnected()) return;
        List<SetAsideRow> reported = service.read(Orchestrator::setAside);
        List<SetAsideRow> standing =
                reported.stream().filter(this::stands).limit(MAX_LISTED).toList();
        boolean anyIsCut = reported.stream()
                .collect(Collectors.groupingBy(SetAsideRow::worker, Collectors.counting()))
                .containsValue((long) Limits.MAX_REPORTED_SET_ASIDE);
        last = new Facts(standing, standing.size() == MAX_LISTED || anyIsCut);
    }

    private boolean stands(SetAsideRow row) {
        return reader.get(row.key())
                .map(StoredEntity::record)
                .filter(record -> record.getEpoch() == row.epoch() && record.getUnloadedUnder() != 0)
                .isPresent();
    }

    @Override
    public Facts get() {
        return last;
    }
}
