package dev.meshkeep.checkpoint.query;

import dev.meshkeep.checkpoint.query.Query.Answer;
import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.read.ScanPage;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.checkpoint.rule.Ledger;
import dev.meshkeep.query.engine.CompiledQuery;
import dev.meshkeep.query.engine.Matches;
import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the world from the store's own RocksDB. Every partition answers, or the read fails. */
public final class RocksReader implements WorldReader {
    /** A page takes at most so many turns through the partitions to fill. */
    private static final int KEYS_PER_QUERY = 512;

    private static final int TURNS_PER_PAGE = 16;

    private static final int MAX_QUERIES = 64;
    private static final Semaphore QUERIES = new Semaphore(MAX_QUERIES);
    private static final Executor SEARCHERS = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "meshkeep-search");
        thread.setDaemon(true);
        return thread;
    });

    private final PartitionRouter router;
    private final boolean fresh;

    public RocksReader(Requester requester, LocalPartitions local, Peers peers, Duration timeout) {
        this(new PartitionRouter(requester, local, peers, timeout), true);
    }

    private RocksReader(PartitionRouter router, boolean fresh) {
        this.router = router;
        this.fresh = fresh;
    }

    @Override
    public String backend() {
        return "rocksdb";
    }

    @Override
    public RocksReader stale() {
        return new RocksReader(router, false);
    }

    @Override
    public Optional<StoredEntity> get(String key) {
        long deadline = router.deadlineNanos();
        int partition = Topics.partitionOf(key, router.partitions());
        long barrier = fresh ? router.barrier(partition) : PartitionRouter.NO_BARRIER;
        return router.ask(partition, barrier, new Query.Get(key), deadline).entities().stream()
                .findFirst();
    }

    @Override
    public List<StoredEntity> inContainers(Collection<String> containerIds) {
        return inPlaces(containerIds.stream().map(id -> id.isEmpty() ? Places.NOWHERE : Places.container(id)));
    }

    @Override
    public List<StoredEntity> carriedBy(Collection<String> carrierKeys) {
        return inPlaces(carrierKeys.stream().map(Places::carrier));
    }

    @Override
    public long count() {
        return count(new Query.Count(null, ""));
    }

    @Override
    public long count(String scope, String container) {
        return count(new Query.Count(scope, container));
    }

    @Override
    public ScanPage scan(Filter filter, String after, int limit) {
        if (limit < 1 || limit > MAX_PAGE) {
            throw new IllegalArgumentException("the limit %d is not from 1 to %d".formatted(limit, MAX_PAGE));
        }
        List<Long> barriers = barriers();
        List<StoredEntity> page = new ArrayList<>();
        long bytes = 0;
        String cursor = after;
        for (int turn = 0; turn < TURNS_PER_PAGE; turn++) {
            int share = (limit - page.size()) / router.partitions() * 9 / 8 + 8;
            Query query = new Query.Scan(filter, cursor, share, MAX_PAGE_BYTES / router.partitions());
            List<Answer> answers = askAll(query, barriers);
            // Only up to the least cursor has every partition been looked at.
            cursor = answers.stream()
                    .map(Answer::next)
                    .filter(next -> !next.isEmpty())
                    .min(Ledger.KEY_ORDER)
                    .orElse("");
            for (StoredEntity entity : inOrder(answers)) {
                if (!cursor.isEmpty() && Ledger.KEY_ORDER.compare(entity.key(), cursor) > 0) break;
                page.add(entity);
                bytes += entity.record().getEntity().getState().remaining();
                if (page.size() == limit || bytes > MAX_PAGE_BYTES) return new ScanPage(page, entity.key());
            }
            if (cursor.isEmpty()) break;
        }
        return new ScanPage(page, cursor);
    }

    /**
     * Meets, page by page, entities and messages exactly as the entities topic has their last versions.
     *
     * @param keys a message's key with an empty id stands for all the messages of its recipient
     */
    public void forEachPublished(Collection<String> keys, Consumer<List<StoredEntity>> pages) {
        if (keys.isEmpty()) return;
        List<Long> barriers = barriers();
        keys.stream()
                .sorted(Ledger.KEY_ORDER)
                .collect(Collectors.groupingBy(key -> Topics.partitionOf(key, router.partitions())))
                .forEach((partition, all) -> {
                    for (int from = 0; from < all.size(); from += KEYS_PER_QUERY) {
                        List<String> some = all.subList(from, Math.min(all.size(), from + KEYS_PER_QUERY));
                        String after = "";
                        do {
                            Query query = new Query.Published(some, after, MAX_PAGE_BYTES);
                            Answer page = router.ask(partition, barriers.get(partition), query, router.deadlineNanos());
                            pages.accept(page.entities());
                            after = page.next();
                        } while (!after.isEmpty());
                    }
                });
    }

    /** One page of a query's answer, from all partitions at once. The query is made while they commit the barrier. */
    public Matches find(Supplier<CompiledQuery> compiler) {
        if (!QUERIES.tryAcquire())
            throw new UnavailableException("%d queries are under way; try again later".formatted(MAX_QUERIES));
        try {
            List<Long> barriers = barriers();
            CompiledQuery query = compiler.get();
            long deadline = router.deadlineNanos();
            Query find = Query.Find.of(query, Matches.MAX_PAGE_BYTES / router.partitions());
            List<CompletableFuture<Answer>> answers = IntStream.range(0, router.partitions())
                    .mapToObj(partition -> CompletableFuture.supplyAsync(
                            () -> router.ask(partition, barriers.get(partition), find, deadline), SEARCHERS))
                    .toList();
            UnavailableException.await(CompletableFuture.allOf(answers.toArray(CompletableFuture[]::new)));
            Matches all = new Matches(query, Matches.MAX_PAGE_BYTES);
            answers.stream()
                    .map(CompletableFuture::join)
                    .forEach(answer -> all.addAll(
                            answer.entities().stream()
                                    .map(it -> new Matches.Match(it.key(), it.record()))
                                    .toList(),
                            !answer.next().isEmpty(),
                            answer.count(),
                            answer.notUpgraded(),
                            answer.examined()));
            return all;
        } finally {
            QUERIES.release();
        }
    }

    private static List<StoredEntity> inOrder(List<Answer> answers) {
        List<StoredEntity> all = entitiesOf(answers);
        all.sort(Comparator.comparing(StoredEntity::key, Ledger.KEY_ORDER));
        return all;
    }

    private static List<StoredEntity> entitiesOf(List<Answer> answers) {
        List<StoredEntity> all = new ArrayList<>();
        answers.forEach(answer -> all.addAll(answer.entities()));
        return all;
    }

    private List<StoredEntity> inPlaces(Stream<String> places) {
        return entitiesOf(askAll(new Query.InPlaces(places.distinct().toList()), barriers()));
    }

    private long count(Query.Count query) {
        return askAll(query, barriers()).stream().mapToLong(Answer::count).sum();
    }

    private List<Long> barriers() {
        return fresh ? router.barriers() : Collections.nCopies(router.partitions(), PartitionRouter.NO_BARRIER);
    }

    private List<Answer> askAll(Query query, List<Long> barriers) {
        long deadline = router.deadlineNanos();
        return IntStream.range(0, router.partitions())
                .mapToObj(partition -> router.ask(partition, barriers.get(partition), query, deadline))
                .toList();
    }
}
