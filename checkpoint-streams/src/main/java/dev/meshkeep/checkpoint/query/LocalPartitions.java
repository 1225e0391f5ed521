package dev.meshkeep.checkpoint.query;

import dev.meshkeep.checkpoint.query.Query.Answer;
import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.store.CommittedView;
import dev.meshkeep.query.engine.FieldCatalog;
import dev.meshkeep.query.engine.Matches;
import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.wire.Framing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Answers queries from the partitions that are active on this instance. */
public final class LocalPartitions {
    /** The wait for one barrier. After it the reader looks again for who has the partition. */
    static final Duration BARRIER_WAIT = Duration.ofSeconds(1);

    /** The most that one partition gives to a read that has no pages. */
    private static final long MAX_ANSWER_BYTES = 128L << 20;

    /** A scan holds up the partition's next commit while it looks at this many keys. */
    private static final int KEYS_PER_SCAN = 2_048;

    private final Map<Integer, CommittedView> views = new ConcurrentHashMap<>();
    private final Framing<EntityRecord> framing;

    public LocalPartitions(Framing<EntityRecord> framing) {
        this.framing = framing;
    }

    public void activate(int partition, CommittedView view) {
        views.put(partition, view);
    }

    public void deactivate(int partition, CommittedView view) {
        views.remove(partition, view);
    }

    /** The number of records in these partitions. */
    public long count() {
        return views.values().stream().mapToLong(CommittedView::count).sum();
    }

    public Set<Integer> partitions() {
        return Set.copyOf(views.keySet());
    }

    /** Gives each partition the indexes that the types declare, and returns once they are built or the thread is interrupted. */
    public void index(FieldCatalog catalog) {
        for (CommittedView view : views.values()) {
            try {
                view.searches().keepIndexes(catalog);
                while (view.searches().buildIndexes()) {
                    if (Thread.currentThread().isInterrupted()) return;
                }
            } catch (UnavailableException moved) {
                // Its next owner builds its own.
            }
        }
    }

    /** Answers another instance's query. */
    public byte[] answer(byte[] query) {
        return QueryCodec.encode(answer(QueryCodec.decodeQuery(query)), framing);
    }

    boolean has(int partition) {
        return views.containsKey(partition);
    }

    Answer answer(Query.Addressed addressed) {
        CommittedView view = views.get(addressed.partition());
        if (view == null) {
            throw new UnavailableException("partition %d is moving or being restored".formatted(addressed.partition()));
        }
        view.awaitInput(addressed.barrierOffset(), BARRIER_WAIT);
        Query query = addressed.query();
        if (query instanceof Query.Count count) return new Answer(List.of(), count(view, count), "");
        if (query instanceof Query.Scan scan) return scan(view, scan);
        if (query instanceof Query.Find find) return find(view, find);
        if (query instanceof Query.Published published) return published(view, published);
        if (query instanceof Query.InPlaces in) return new Answer(inPlaces(view, in.places()), 0, "");
        String key = ((Query.Get) query).key();
        byte[] record = view.get(key);
        Rows rows = new Rows(1, MAX_ANSWER_BYTES);
        if (record != null) rows.visit(key, () -> record);
        return new Answer(rows.decode(view, Filter.ALL), 0, "");
    }

    private static Answer find(CommittedView view, Query.Find find) {
        Matches matches = view.searches().find(find.compile(), Math.min(find.maxBytes(), Matches.MAX_PAGE_BYTES));
        List<StoredEntity> found = matches.found().stream()
                .map(match -> new StoredEntity(match.key(), match.record()))
                .toList();
        forgetDeadHolders(view, found);
        return new Answer(
                found,
                matches.unreadable(),
                matches.isCut() ? found.get(found.size() - 1).key() : "",
                matches.examined(),
                matches.notUpgraded());
    }

    private static void forgetDeadHolders(CommittedView view, List<StoredEntity> entities) {
        Map<Long, Boolean> alive = new HashMap<>();
        for (StoredEntity entity : entities) {
            if (!alive.computeIfAbsent(entity.record().getHolder(), view::isAlive))
                entity.record().setHolder(0);
        }
    }

    private long count(CommittedView view, Query.Count count) {
        String scope = count.scope();
        if (scope == null) return view.count();
        if (count.container().isEmpty()) return view.countInScope(scope);
        long[] found = {0};
        view.visitPlaces(List.of(Places.container(count.container())), "", (key, record) -> {
            if (framing.decode(record.get())
                    .getEntity()
                    .getLocation()
                    .getScope()
                    .equals(scope)) found[0]++;
            return true;
        });
        return found[0];
    }

    private List<StoredEntity> inPlaces(CommittedView view, List<String> places) {
        Rows rows = new Rows(Integer.MAX_VALUE, MAX_ANSWER_BYTES);
        view.visitPlaces(places, "", rows);
        if (rows.isFull()) {
            throw new IllegalArgumentException(
                    "the answer is over %d MiB from one partition; ask for fewer at a time, or scan in pages"
                            .formatted(MAX_ANSWER_BYTES >> 20));
        }
        return rows.decode(view, Filter.ALL);
    }

    private Answer published(CommittedView view, Query.Published query) {
        Rows rows = new Rows(KEYS_PER_SCAN, query.maxBytes());
        for (String key : query.keys()) {
            if (!rows.isFull()) view.visitPublished(key, CommittedView.after(query.after()), rows);
        }
        return new Answer(rows.asPublished(), 0, rows.isFull() ? rows.keys.get(rows.keys.size() - 1) : "");
    }

    private Answer scan(CommittedView view, Query.Scan scan) {
        Filter filter = scan.filter();
        String from = CommittedView.after(scan.after());
        String place = filter.carrier() != null && !filter.carrier().isEmpty()
                ? Places.carrier(filter.carrier())
                : filter.container() != null && !filter.container().isEmpty()
                        ? Places.container(filter.container())
                        : null;
        // Of a place's records the filter may pass few, so a short page would creep.
        boolean selective = place != null && (filter.typeName() != null || filter.owned() != null);
        Rows rows = new Rows(selective ? KEYS_PER_SCAN : Math.min(scan.limit(), KEYS_PER_SCAN), scan.maxBytes());
        String next;
        if (place == null) {
            next = view.visitKeys(filter, from, KEYS_PER_SCAN, rows);
        } else {
            view.visitPlaces(List.of(place), from, rows);
            next = rows.isFull() ? rows.keys.get(rows.keys.size() - 1) : "";
        }
        return new Answer(rows.decode(view, filter), 0, next);
    }

    /** Encoded records, gathered while the store is locked and decoded afterwards. */
    private final class Rows implements CommittedView.Visitor {
        private final List<String> keys = new ArrayList<>();
        private final List<byte[]> records = new ArrayList<>();
        private final int maxRows;
        private long bytesLeft;

        Rows(int maxRows, long maxBytes) {
            this.maxRows = maxRows;
            this.bytesLeft = maxBytes;
        }

        @Override
        public boolean visit(String key, Supplier<byte[]> record) {
            byte[] bytes = record.get();
            keys.add(key);
            records.add(bytes);
            bytesLeft -= bytes.length;
            return !isFull();
        }

        boolean isFull() {
            return keys.size() >= maxRows || bytesLeft <= 0;
        }

        List<StoredEntity> asPublished() {
            List<StoredEntity> entities = new ArrayList<>(keys.size());
            for (int i = 0; i < keys.size(); i++)
                entities.add(new StoredEntity(keys.get(i), framing.decode(records.get(i))));
            return entities;
        }

        List<StoredEntity> decode(CommittedView view, Filter filter) {
            List<StoredEntity> entities = asPublished();
            entities.removeIf(one -> !filter.matches(one.key(), one.record().getEntity()));
            forgetDeadHolders(view, entities);
            return entities;
        }
    }
}
