package dev.meshkeep.checkpoint.service;

import dev.meshkeep.checkpoint.log.FieldCatalogs;
import dev.meshkeep.checkpoint.query.LocalPartitions;
import dev.meshkeep.checkpoint.query.Peers;
import dev.meshkeep.checkpoint.query.RocksReader;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.checkpoint.rule.Settings;
import dev.meshkeep.checkpoint.store.StoreException;
import dev.meshkeep.checkpoint.store.StoreMemory;
import dev.meshkeep.schemas.ClockSteps;
import dev.meshkeep.schemas.LaterReleaseException;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.wire.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.rocksdb.NativeLibraryLoader;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One instance of the store, with its partitions and their reads. The mesh's topics must exist. */
public final class StoreService implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StoreService.class);
    private static final Duration TRIM_EVERY = Duration.ofSeconds(1);
    private static final Duration ABORT_EVERY = Duration.ofMillis(200);
    private static final Duration INDEX_EVERY = Duration.ofSeconds(1);
    private static final Duration RATE_EVERY = Duration.ofSeconds(2);
    private static final Duration PAUSE_BEFORE_RETRY = Duration.ofMillis(500);
    static final Duration READ_TIMEOUT = Duration.ofSeconds(10);

    private final StoreSettings settings;
    private final Topics topics;
    private final Admin admin;
    private final InputLog input;
    private final StoreMemory memory;
    private final OpenStores stores;
    private final LocalPartitions local;
    private final VerdictProbe probe;
    private final Ticker ticker = new Ticker();
    private final StoreCounters total = new StoreCounters();
    private final StreamsClients clients = new StreamsClients();
    private final ClockSteps clock = new ClockSteps();
    private final Producer<byte[], byte[]> replyProducer;
    private final KafkaStreams streams;
    private final Requester requester;
    private final RocksReader reader;
    private final FieldCatalogs catalogs;
    private final CompletableFuture<RuntimeException> failure = new CompletableFuture<>();
    private final ScheduledExecutorService chores = Executors.newScheduledThreadPool(6, work -> {
        Thread thread = new Thread(work, "meshkeep-log-chores");
        thread.setDaemon(true);
        return thread;
    });
    private long versionsSampled;
    private volatile double versionsPerSecond;
    private volatile long lag;
    private volatile boolean closed;

    private StoreService(MeshConfig config, StoreSettings settings, Admin admin) {
        this.settings = settings;
        this.admin = admin;
        topics = config.topics();
        input = new InputLog(admin, topics, settings.skipLostInput());
        input.open();
        Wire wire = Wire.of(config);
        memory = new StoreMemory(settings.memoryBytes());
        stores = new OpenStores(input, memory, wire);
        local = new LocalPartitions(wire.entities());
        probe = new VerdictProbe(local);
        replyProducer = ReplyWriter.openProducer(config, input.partitions(), settings.maxStateBytes());
        RuleProcessor.Shared shared = new RuleProcessor.Shared(
                topics, wire, input.partitions(), settings, replyProducer, local, probe, ticker, total);
        Properties streamsSettings = StreamsSettings.of(config, settings, input.partitions(), memory);
        streams = new KafkaStreams(RuleProcessor.topology(shared, stores), streamsSettings, clients);
        streams.setUncaughtExceptionHandler(this::onFailure);
        streams.setStateListener((now, before) -> {
            if (now == KafkaStreams.State.ERROR) failure.complete(new IllegalStateException("the store has stopped"));
        });
        try {
            streams.start();
            requester = openRequester(config, settings);
        } catch (RuntimeException e) {
            replyProducer.close(Duration.ZERO);
            streams.close();
            throw e;
        }
        Peers peers = new Peers(this::ownerOf, settings.peerToken(), wire.entities());
        reader = new RocksReader(requester, local, peers, READ_TIMEOUT);
        var abandoned = new AbandonedTransactions(admin, topics, StreamsSettings.transactionTimeoutMs(streamsSettings));
        every(ABORT_EVERY, () -> {
            if (streams.state() == KafkaStreams.State.REBALANCING) abandoned.abort();
        });
        every(TRIM_EVERY, this::trim);
        ReplyRetention replies = new ReplyRetention(admin, topics, input.partitions());
        every(ReplyRetention.ROUND, () -> attempt(topics.replies(), replies::round));
        every(VerdictProbe.EVERY, () -> probe.ask(requester));
        every(RATE_EVERY, this::sampleRate);
        catalogs = new FieldCatalogs(config);
        every(INDEX_EVERY, this::index);
        every(Ticker.EVERY, () -> ticker.tickIfDue(requester));
    }

    /**
     * Starts the store, and returns before it {@linkplain #isReady is ready}.
     *
     * @throws LogException if the topic has another partition count than the mesh, or has lost unread requests
     */
    public static StoreService start(MeshConfig config, StoreSettings settings) {
        prepare(settings);
        Admin admin = Admin.create(config.kafka(Map.of("retry.backoff.ms", 20, "retry.backoff.max.ms", 100)));
        try {
            return new StoreService(config, settings, admin);
        } catch (RuntimeException e) {
            admin.close(Duration.ZERO);
            throw e;
        }
    }

    /** Its first requests put this instance's settings into the log. */
    private static Requester openRequester(MeshConfig config, StoreSettings settings) {
        Requester requester = Requester.open(config);
        try {
            UnavailableException.await(requester.appendToAll(Settings.of(settings.maxStateBytes())));
            return requester;
        } catch (RuntimeException e) {
            requester.close();
            throw e;
        }
    }

    /** Does the part of a start that needs no broker. Calling it while one boots makes the start quicker. */
    public static void prepare(StoreSettings settings) {
        try {
            // Left to itself, RocksDB unpacks into a new temporary file, which every kill -9 leaves behind.
            NativeLibraryLoader.getInstance()
                    .loadLibrary(Files.createDirectories(settings.stateFolder())
                            .toAbsolutePath()
                            .toString());
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write to %s: %s".formatted(settings.stateFolder(), e), e);
        }
    }

    /** Whether every partition that is assigned here is restored, and gives verdicts. */
    public boolean isReady() {
        return !failure.isDone() && streams.state() == KafkaStreams.State.RUNNING && probe.isAnswered();
    }

    /** Completes with the cause, in words for an operator, if the store stops for good. */
    public CompletableFuture<RuntimeException> failure() {
        return failure.copy();
    }

    /** Reads from RocksDB, on all instances. */
    public RocksReader reader() {
        return reader;
    }

    /** A requester that lives as long as the service. */
    public Requester requester() {
        return requester;
    }

    /** Answers a query that another instance posted to {@link Peers#PATH}. */
    public byte[] answerPeer(byte[] query) {
        return local.answer(query);
    }

    public synchronized StoreStats stats() {
        return new StoreStats(
                local.partitions().size(),
                local.count(),
                lag,
                total.requests().sum(),
                total.versions().sum(),
                versionsPerSecond,
                total.refusals().sum(),
                total.quarantined().sum() + requester.quarantined(),
                stores.restored().sum(),
                closed ? 0 : memory.usedBytes());
    }

    private Optional<URI> ownerOf(int partition) {
        URI self = settings.advertisedUrl();
        if (self == null || !streams.state().isRunningOrRebalancing()) return Optional.empty();
        TopicPartition wanted = new TopicPartition(topics.checkpoints(), partition);
        return streams.metadataForAllStreamsClients().stream()
                .filter(instance -> instance.topicPartitions().contains(wanted))
                .map(instance -> URI.create(
                        "%s://%s:%s".formatted(self.getScheme(), bracketed(instance.host()), instance.port())))
                .findFirst();
    }

    private static String bracketed(String host) {
        return host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
    }

    /** Nothing is ever skipped: a new thread reads the same requests again, unless no retry can help. */
    private StreamThreadExceptionResponse onFailure(Throwable thrown) {
        if (closed) return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if (cause instanceof LaterReleaseException outdated) failure.complete(outdated);
            if (cause instanceof StoreException broken && !broken.isDamaged()) failure.complete(broken);
        }

        if (failure.isDone()) return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        LOG.warn("The store failed and starts again from its last commit", thrown);
        LockSupport.parkNanos(PAUSE_BEFORE_RETRY.toNanos());
        return StreamThreadExceptionResponse.REPLACE_THREAD;
    }

    private void trim() {
        attempt(topics.checkpoints(), () -> {
            lag = input.lag(input.trim(), local.partitions());
        });
        if (failure.isDone()) streams.close(Duration.ZERO);
    }

    private void attempt(String topic, Runnable chore) {
        try {
            chore.run();
        } catch (LogException e) {
            failure.complete(e);
        } catch (RuntimeException e) {
            if (!chores.isShutdown()) LOG.warn("Cannot check or trim {}: {}", topic, e.getMessage());
        }
    }

    private void index() {
        try {
            local.index(catalogs.current());
        } catch (RuntimeException e) {
            if (!chores.isShutdown()) LOG.warn("Cannot bring the indexes of fields up to date: {}", e.getMessage());
        }
    }

    private void sampleRate() {
        long versions = total.versions().sum();
        versionsPerSecond = (versions - versionsSampled) * 1_000.0 / RATE_EVERY.toMillis();
        versionsSampled = versions;
    }

    private void every(Duration period, Runnable chore) {
        var unused = chores.scheduleWithFixedDelay(chore, period.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Commits, writes the stores out and hands the partitions to the other instances. */
    @Override
    public void close() {
        synchronized (this) {
            if (closed) return;
            closed = true;
        }
        chores.shutdownNow();
        requester.close();
        if (clock.wentBack()) {
            clients.breakWaits();
            replyProducer.close(Duration.ZERO);
        }
        streams.close(CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP)
                .withTimeout(Duration.ofSeconds(20)));
        replyProducer.close(Duration.ZERO);
        admin.close(Duration.ZERO);
        catalogs.close();
        if (stores.isEmpty()) memory.close();
    }
}
