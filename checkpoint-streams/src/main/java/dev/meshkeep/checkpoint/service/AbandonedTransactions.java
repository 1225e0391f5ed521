package dev.meshkeep.checkpoint.service;

import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.kafka.KafkaFutures;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.FenceProducersOptions;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Aborts the store's transactions that have outlived their timeout. One that a lost instance left open holds up its
 * successor and every reader of replies, and a broker looks for such transactions only every ten seconds.
 */
final class AbandonedTransactions {
    private static final Logger LOG = LoggerFactory.getLogger(AbandonedTransactions.class);
    private static final int PATIENCE_MS = 2_000;

    private final Admin admin;
    private final long timeoutMs;
    private final Pattern ours;

    AbandonedTransactions(Admin admin, Topics topics, long timeoutMs) {
        this.admin = admin;
        this.timeoutMs = timeoutMs;
        // Kafka Streams joins the application's id, the process's UUID and the thread's number.
        ours = Pattern.compile(
                Pattern.quote(topics.mesh()) + "-\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}-\\d+");
    }

    void abort() {
        var overdue = new ListTransactionsOptions()
                .filterStates(List.of(TransactionState.ONGOING))
                .filterOnDuration(timeoutMs)
                .timeoutMs(PATIENCE_MS);
        try {
            List<String> ids = KafkaFutures.await(
                            admin.listTransactions(overdue).all())
                    .stream()
                    .map(TransactionListing::transactionalId)
                    .filter(ours.asMatchPredicate())
                    .toList();
            if (ids.isEmpty()) return;
            KafkaFutures.await(admin.fenceProducers(ids, new FenceProducersOptions().timeoutMs(PATIENCE_MS))
                    .all());
            LOG.info("Aborted the abandoned transactions {}", ids);
        } catch (KafkaException e) {
            LOG.debug("Abandoned transactions are left to the brokers: {}", e.getMessage());
        }
    }
}
