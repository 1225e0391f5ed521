package dev.meshkeep.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A broker in a process of its own, killed in the midst of commits. {@code -Dkills=N} repeats that. */
class KilledBrokerTest {
    private static final String PASSWORD = "password";
    private static final TopicPartition PARTITION = new TopicPartition("trades", 0);
    private static final int WRITERS = 12;
    private static final Duration PATIENCE = Duration.ofSeconds(40);

    private final int port = Loopback.freePort();
    private final Map<String, Object> client = new HashMap<>(EmbeddedBroker.clientProperties(port, PASSWORD));

    @TempDir
    Path folder;

    public static void main(String[] arguments) throws InterruptedException {
        EmbeddedBroker.on(Path.of(arguments[0]))
                .port(Integer.parseInt(arguments[1]))
                .password(PASSWORD)
                .start();
        System.out.println("ready");
        new CountDownLatch(1).await();
    }

    @Test
    void noTransactionStaysOpenAfterARestart() throws Exception {
        int kills = Integer.getInteger("kills", 2);
        for (int life = 0; life <= kills; life++) {
            try (ChildJvm broker = start();
                    Admin admin = Admin.create(client)) {
                if (life == 0) {
                    admin.createTopics(List.of(new NewTopic(PARTITION.topic(), 1, (short) 1)))
                            .all()
                            .get();
                } else {
                    await().atMost(PATIENCE)
                            .ignoreExceptions()
                            .untilAsserted(() -> assertThat(admin.describeProducers(List.of(PARTITION))
                                            .partitionResult(PARTITION)
                                            .get()
                                            .activeProducers())
                                    .hasSizeGreaterThanOrEqualTo(WRITERS)
                                    .allMatch(producer -> producer.currentTransactionStartOffset()
                                            .isEmpty()));
                }
                if (life < kills) killAmidCommits(broker, life);
            }
        }
    }

    private ChildJvm start() throws IOException {
        ChildJvm broker = ChildJvm.start(ChildJvm.command(
                        List.of("-XX:TieredStopAtLevel=1"),
                        KilledBrokerTest.class,
                        folder.toString(),
                        Integer.toString(port))
                .redirectError(ProcessBuilder.Redirect.DISCARD));
        assertThat(broker.process().inputReader().lines().anyMatch("ready"::equals))
                .isTrue();
        return broker;
    }

    private void killAmidCommits(ChildJvm broker, int life) {
        List<Producer<String, String>> writers = new ArrayList<>();
        List<AtomicInteger> commits = new ArrayList<>();
        for (int i = 0; i < WRITERS; i++) {
            Map<String, Object> settings = new HashMap<>(client);
            settings.putAll(Map.of(
                    "transactional.id", life + "-" + i, "transaction.timeout.ms", 3_000, "retry.backoff.ms", 10));
            Producer<String, String> writer =
                    new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
            AtomicInteger count = new AtomicInteger();
            writers.add(writer);
            commits.add(count);
            Thread thread = new Thread(() -> commitUntilClosed(writer, count));
            thread.setDaemon(true);
            thread.start();
        }
        try {
            await().atMost(PATIENCE).until(() -> commits.stream().allMatch(count -> count.get() > 3));
            broker.process().destroyForcibly().onExit().join();
        } finally {
            writers.forEach(writer -> writer.close(Duration.ZERO));
        }
    }

    private static void commitUntilClosed(Producer<String, String> writer, AtomicInteger commits) {
        try {
            writer.initTransactions();
            while (true) {
                writer.beginTransaction();
                var unused = writer.send(new ProducerRecord<>(PARTITION.topic(), "sword"));
                writer.commitTransaction();
                commits.incrementAndGet();
            }
        } catch (KafkaException | IllegalStateException closed) {
            // The test checks that every writer had got going.
        }
    }
}
