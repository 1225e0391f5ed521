package dev.meshkeep.checkpoint.service;

import dev.meshkeep.schemas.MeshConfig;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Lets a test act at an exact point of the store's transaction. */
public final class ProducerHooks implements ProducerInterceptor<byte[], byte[]> {
    /**
     * @param onSend runs on the stream thread, in the middle of judging
     * @param onAck runs when the broker has a record, before the commit that waits for it
     */
    private record Hooks(Runnable onSend, Runnable onAck) {}

    private static final Map<Object, Hooks> BY_MESH = new ConcurrentHashMap<>();

    private Hooks hooks;

    static MeshConfig install(MeshConfig config, Runnable onSend, Runnable onAck) {
        BY_MESH.put(config.topics().mesh(), new Hooks(onSend, onAck));
        return config.with("producer.interceptor.classes", ProducerHooks.class.getName())
                .with("producer.hooks", config.topics().mesh());
    }

    @Override
    public void configure(Map<String, ?> settings) {
        hooks = BY_MESH.get(settings.get("hooks"));
    }

    @Override
    public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
        hooks.onSend().run();
        return record;
    }

    @Override
    public void onAcknowledgement(RecordMetadata metadata, Exception failure) {
        hooks.onAck().run();
    }

    @Override
    public void close() {}
}
