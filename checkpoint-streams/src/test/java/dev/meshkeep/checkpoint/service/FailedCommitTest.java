package dev.meshkeep.checkpoint.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.meshkeep.checkpoint.Entities;
import dev.meshkeep.checkpoint.LiveMesh;
import dev.meshkeep.checkpoint.RawWorker;
import dev.meshkeep.embedded.EmbeddedBroker;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.event.Edited;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.kafka.KafkaFutures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.streams.processor.internals.StreamThread;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The store when a commit fails or never comes. These tests mostly wait, so they do it side by side. */
@Execution(ExecutionMode.CONCURRENT)
class FailedCommitTest {
    private static final Entity CRATE = Entities.in("yard", new byte[] {1, 0, 0});

    @Test
    void aTransactionThatFailsAtShutdownLeavesNothingInTheStore() throws Exception {
        try (LiveMesh mesh = new LiveMesh(1);
                Admin admin = mesh.config().admin()) {
            RawWorker worker = mesh.worker("w1");
            AtomicReference<Thread> streamThread = new AtomicReference<>();
            AtomicReference<StoreService> toStop = new AtomicReference<>();
            AtomicBoolean failedAtShutdown = new AtomicBoolean();
            BlockingQueue<CompletableFuture<Void>> stops = new LinkedBlockingQueue<>();
            Runnable stopWhileJudging = () -> {
                streamThread.set(Thread.currentThread());
                StoreService service = toStop.getAndSet(null);
                if (service == null) return;
                stops.add(CompletableFuture.runAsync(service::close, work -> new Thread(work).start()));
                while (((StreamThread) Thread.currentThread()).isRunning()) LockSupport.parkNanos(100_000);
            };
            Runnable failTheLastCommit = () -> {
                if (isIn(streamThread.get(), "StreamThread.completeShutdown") && !failedAtShutdown.getAndSet(true)) {
                    KafkaFutures.await(admin.removeMembersFromConsumerGroup(
                                    mesh.config().topics().mesh(), new RemoveMembersFromConsumerGroupOptions())
                            .all());
                }
            };
            MeshConfig hooked = ProducerHooks.install(mesh.config(), stopWhileJudging, failTheLastCommit)
                    .with("commit.interval.ms", "5000");
            List<String> keys = new ArrayList<>();
            // On a slow machine, an ordinary commit may come before the shutdown.
            while (!failedAtShutdown.get()) {
                assertThat(keys).as("the attempts").hasSizeLessThan(20);
                StoreService service = mesh.start(hooked, mesh.settings("only"));
                assertThat(worker.settle()).isEmpty();
                toStop.set(service);
                keys.add("crate" + keys.size());
                worker.send(keys.get(keys.size() - 1), Entities.create(CRATE));
                stops.take().join();
            }

            mesh.start();

            assertThat(worker.settle()).isEmpty();
            assertThat(mesh.read(mesh.config().topics().entities()))
                    .extracting(version -> new String(version.key(), UTF_8))
                    .isEqualTo(keys);
        }
    }

    @Test
    void aCommitThatTimesOutKeepsTheStore() throws Exception {
        try (EmbeddedBroker broker = EmbeddedBroker.temporary();
                LiveMesh mesh = new LiveMesh(broker, 1)) {
            AtomicBoolean armed = new AtomicBoolean();
            AtomicReference<Thread> streamThread = new AtomicReference<>();
            CompletableFuture<Void> brokerGone = new CompletableFuture<>();
            MeshConfig hooked = ProducerHooks.install(
                            mesh.config(), () -> streamThread.set(Thread.currentThread()), () -> {
                                // Any earlier, the thread would wait for its replies to land, which it does without a
                                // limit.
                                if (!armed.get() || !isIn(streamThread.get(), "RecordCollectorImpl.flush")) return;
                                armed.set(false);
                                broker.stop();
                                brokerGone.complete(null);
                            })
                    .with("producer.max.block.ms", "3000");
            StoreService service = mesh.start(hooked, mesh.settings("only"));
            mesh.store(IntStream.range(0, 100).boxed().collect(Collectors.toMap(i -> "crate" + i, i -> CRATE)));

            mesh.requester().barrier().join();

            armed.set(true);
            CompletableFuture<Void> judged = mesh.requester().barrier();
            brokerGone.join();
            await().atMost(LiveMesh.PATIENCE).until(() -> service.stats().partitions() == 0);
            broker.restart();

            judged.join();
            assertThat(service.reader().get("crate7")).isPresent();
            assertThat(service.stats().restored()).isLessThan(100);
        }
    }

    @Test
    void aStalledThreadIsNotReadyAndLosesItsPartitions() throws Exception {
        CompletableFuture<Void> diskBack = new CompletableFuture<>();
        try (LiveMesh mesh = new LiveMesh(1)) {
            CompletableFuture<Void> stalled = new CompletableFuture<>();
            Runnable stall = () -> {
                stalled.complete(null);
                diskBack.join();
            };
            StoreService first =
                    mesh.start(ProducerHooks.install(mesh.config(), stall, () -> {}), mesh.settings("first"));
            mesh.own(() -> diskBack.complete(null));
            CompletableFuture<Object> saved = mesh.requester().ask("crate", Entities.edit(CRATE));
            stalled.join();

            await().atMost(Duration.ofSeconds(40)).until(() -> !first.isReady());
            mesh.start(mesh.settings("second"));

            assertThat(saved.join()).isInstanceOf(Edited.class);
        }
    }

    private static boolean isIn(Thread thread, String method) {
        return Stream.of(thread.getStackTrace())
                .anyMatch(frame -> (frame.getClassName() + "." + frame.getMethodName()).endsWith(method));
    }
}
