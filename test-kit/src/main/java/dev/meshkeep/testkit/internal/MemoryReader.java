package dev.meshkeep.testkit.internal;

import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.read.ScanPage;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.schemas.event.EntityRecord;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads what the partitions have judged so far. It cannot wait in virtual time, so a caller sends its own barrier. */
public record MemoryReader(SimulatedStore storeService) implements WorldReader {
    @Override
    public String backend() {
        return "memory";
    }

    @Override
    public Optional<StoredEntity> get(String key) {
        return Optional.ofNullable(storeService.record(key)).map(record -> stored(key, record));
    }

    @Override
    public List<StoredEntity> inContainers(Collection<String> containerIds) {
        return containerIds.stream()
                .distinct()
                .flatMap(id -> matching(Filter.ALL.inContainer(id)))
                .toList();
    }

    @Override
    public List<StoredEntity> carriedBy(Collection<String> carrierKeys) {
        return matching(Filter.ALL)
                .filter(one -> carrierKeys.contains(
                        one.record().getEntity().getLocation().getCarrier()))
                .toList();
    }

    @Override
    public long count() {
        return storeService.records().size();
    }

    @Override
    public long count(String scope, String container) {
        return matching(Filter.ALL.inScope(scope).inContainer(container.isEmpty() ? null : container))
                .count();
    }

    @Override
    public ScanPage scan(Filter filter, String after, int limit) {
        List<StoredEntity> page = matching(filter)
                .filter(one -> one.key().compareTo(after) > 0)
                .limit(limit)
                .toList();
        return new ScanPage(page, page.size() < limit ? "" : page.get(limit - 1).key());
    }

    @Override
    public WorldReader stale() {
        return this;
    }

    Stream<StoredEntity> all() {
        return matching(Filter.ALL);
    }

    private Stream<StoredEntity> matching(Filter filter) {
        return storeService.records().entrySet().stream()
                .filter(one -> filter.matches(one.getKey(), one.getValue().getEntity()))
                .map(one -> stored(one.getKey(), one.getValue()));
    }

    private StoredEntity stored(String key, EntityRecord record) {
        if (storeService.isAlive(key, record.getHolder())) return new StoredEntity(key, record);
        EntityRecord unheld = new EntityRecord();
        record.getSchema().getFields().forEach(field -> unheld.put(field.pos(), record.get(field.pos())));
        unheld.setHolder(0);
        return new StoredEntity(key, unheld);
    }
}
