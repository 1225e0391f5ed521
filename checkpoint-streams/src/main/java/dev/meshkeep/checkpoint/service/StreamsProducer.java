package dev.meshkeep.checkpoint.service;

import dev.meshkeep.checkpoint.service.StreamTransaction.State;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.errors.ErrorHandlerContext;
import org.apache.kafka.streams.errors.ProductionExceptionHandler;

/**
 * The producer of a stream thread. It notes how each transaction ends, and turns a timeout into a plain failure: Kafka
 * Streams answers a timeout by wiping the stores, though ours hold nothing that is not committed.
 */
final class StreamsProducer extends KafkaProducer<byte[], byte[]> {
    /** The same for a record that cannot be sent in time. */
    public static final class AlwaysFail implements ProductionExceptionHandler {
        @Override
        public Response handleError(ErrorHandlerContext context, ProducerRecord<byte[], byte[]> record, Exception e) {
            return Response.fail();
        }

        @Override
        public void configure(Map<String, ?> settings) {}
    }

    StreamsProducer(Map<String, Object> settings) {
        super(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    @Override
    public void sendOffsetsToTransaction(Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
        attempt(() -> super.sendOffsetsToTransaction(offsets, group));
    }

    @Override
    public void commitTransaction() {
        attempt(super::commitTransaction);
        StreamTransaction.endCurrent(State.COMMITTED);
    }

    @Override
    public void abortTransaction() {
        StreamTransaction.endCurrent(State.FAILED);
        super.abortTransaction();
    }

    private static void attempt(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            StreamTransaction.endCurrent(State.FAILED);
            throw e instanceof TimeoutException ? new KafkaException("the commit timed out", e) : e;
        }
    }
}
