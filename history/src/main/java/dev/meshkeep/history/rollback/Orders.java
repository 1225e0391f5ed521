package dev.meshkeep.history.rollback;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.log.Tail;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.history.replay.Selection;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.PartnerPolicy;
import dev.meshkeep.schemas.event.RollbackOrder;
import dev.meshkeep.schemas.event.RollbackTarget;
import dev.meshkeep.schemas.wire.Framing;
import dev.meshkeep.schemas.wire.Wire;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** The unfinished rollbacks, in the assignments topic. Workers stop a container while an order covers it. Safe on any thread. */
public final class Orders implements AutoCloseable {
    private final MeshConfig config;
    private final Tail tail;
    private final Framing<Assignment> framing;
    private final Map<String, RollbackOrder> open = new LinkedHashMap<>();

    public Orders(MeshConfig config) {
        this.config = config;
        framing = Wire.of(config).assignments();
        tail = new Tail(config, config.topics().assignments());
    }

    public static RollbackOrder of(
            long id, Selection selection, long toMs, PartnerPolicy partners, String by, long nowMs) {
        return new RollbackOrder(
                id, RollbackTarget.valueOf(selection.kind().name()), selection.name(), toMs, partners, by, nowMs);
    }

    public static Selection selectionOf(RollbackOrder order) {
        return new Selection(Selection.Kind.valueOf(order.getTarget().name()), order.getName());
    }

    public static String keyOf(RollbackOrder order) {
        return Topics.ROLLBACK_PREFIX + Topics.hex(order.getId());
    }

    public synchronized List<RollbackOrder> unfinished() {
        tail.readNew(open::clear, logged -> {
            String key = new String(logged.key(), UTF_8);
            if (!key.startsWith(Topics.ROLLBACK_PREFIX)) return;
            if (logged.value() == null) {
                open.remove(key);
            } else {
                open.put(key, (RollbackOrder) framing.decode(logged.value()).getBody());
            }
        });
        return List.copyOf(open.values());
    }

    public void add(RollbackOrder order) {
        write(order, framing.encode(new Assignment(order.getOrderedAt(), order)));
    }

    public void remove(RollbackOrder order) {
        write(order, null);
    }

    private void write(RollbackOrder order, byte @Nullable [] value) {
        try (Producer<byte[], byte[]> producer = config.producer(Map.of())) {
            UnavailableException.await(producer.send(new ProducerRecord<>(
                    config.topics().assignments(), keyOf(order).getBytes(UTF_8), value)));
        } catch (KafkaException e) {
            throw new UnavailableException("Kafka did not take the order: " + e.getMessage(), e);
        }
    }

    @Override
    public synchronized void close() {
        tail.close();
    }
}
