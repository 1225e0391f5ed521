package dev.meshkeep.testkit.internal;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.checkpoint.rule.Ledger;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Fence;
import dev.meshkeep.schemas.event.Request;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Drops each record as soon as nobody holds it, so that nothing ever comes back. For a one-partition mesh. */
public final class DiscardingObserver implements Observer {
    private final Set<String> unheld = new LinkedHashSet<>();
    private @Nullable Ledger ledger;

    public void watch(Ledger watched) {
        ledger = watched;
    }

    @Override
    public void onRequest(int partition, String key, Request request, long logTimeMs) {
        Ledger records = requireNonNull(ledger);
        if (request.getBody() instanceof Fence fence) {
            records.keys("", Integer.MAX_VALUE).stream()
                    .filter(held -> records.record(held).getHolder() == fence.getIncarnation())
                    .forEach(unheld::add);
        }
        onCommit(partition);
    }

    @Override
    public void onVersion(int partition, String key, @Nullable EntityRecord record) {
        if (record != null && record.getHolder() == 0 && !MessageRecords.isKey(key)) {
            unheld.add(key);
        } else {
            unheld.remove(key);
        }
    }

    @Override
    public void onCommit(int partition) {
        List.copyOf(unheld).forEach(requireNonNull(ledger)::remove);
    }
}
