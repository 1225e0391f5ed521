package dev.meshkeep.schemas.wire;

import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.ControlRow;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Heartbeat;
import dev.meshkeep.schemas.event.Quarantined;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.event.Request;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.jspecify.annotations.Nullable;

/** The framing of each of a mesh's topics. */
public record Wire(
        Framing<Request> checkpoints,
        Framing<EntityRecord> entities,
        Framing<ControlRow> control,
        Framing<Reply> replies,
        Framing<Heartbeat> telemetry,
        Framing<Assignment> assignments,
        Framing<Quarantined> quarantine) {

    private static final Wire SINGLE_OBJECT = new Framings(new Topics(MeshConfig.DEFAULT_NAME), null, null).all(false);

    /**
     * The framing that the settings ask for. With a schema registry this calls it, and may throw {@link
     * RegistryUnavailableException}, so that encoding never has to.
     */
    public static Wire of(MeshConfig config) {
        return new Framings(config, new PublishedSchemas(config)).all(false);
    }

    /**
     * The same for a worker, which passes over what a later release adds to the assignments. It throws {@link
     * RegistryUnavailableException} too until an instance that can read this worker has started.
     */
    public static Wire ofWorker(MeshConfig config) {
        PublishedSchemas published = new PublishedSchemas(config);
        for (Schema written : List.of(Request.getClassSchema(), Heartbeat.getClassSchema())) {
            if (published
                    .find(written.getName(), SchemaNormalization.parsingFingerprint64(written))
                    .isEmpty()) {
                published.disconnect();
                throw new RegistryUnavailableException(
                        "this worker is of a later release than the service of the %s; upgrade the service first"
                                .formatted(config),
                        null);
            }
        }
        published.disconnect();
        return new Framings(config, published).all(true);
    }

    /** The schema of each topic, by the subject under which a registry keeps it. */
    public static Map<String, Schema> subjects(Topics topics) {
        return new TreeMap<>(Map.of(
                subject(topics.checkpoints()), Request.getClassSchema(),
                subject(topics.entities()), EntityRecord.getClassSchema(),
                subject(topics.control()), ControlRow.getClassSchema(),
                subject(topics.replies()), Reply.getClassSchema(),
                subject(topics.telemetry()), Heartbeat.getClassSchema(),
                subject(topics.assignments()), Assignment.getClassSchema(),
                subject(topics.quarantine()), Quarantined.getClassSchema()));
    }

    /** Avro's single-object encoding, which needs no server, and reads no later release. */
    public static Wire singleObject() {
        return SINGLE_OBJECT;
    }

    private record Framings(
            Topics topics,
            @Nullable SchemaRegistry registry,
            @Nullable PublishedSchemas published) {
        Framings(MeshConfig config, PublishedSchemas published) {
            this(config.topics(), SchemaRegistry.of(config).orElse(null), published);
        }

        Wire all(boolean isWorker) {
            return new Wire(
                    of(topics.checkpoints(), Request.getClassSchema(), false),
                    of(topics.entities(), EntityRecord.getClassSchema(), false),
                    of(topics.control(), ControlRow.getClassSchema(), false),
                    of(topics.replies(), Reply.getClassSchema(), false),
                    of(topics.telemetry(), Heartbeat.getClassSchema(), true),
                    of(topics.assignments(), Assignment.getClassSchema(), isWorker),
                    of(topics.quarantine(), Quarantined.getClassSchema(), true));
        }

        private <T> Framing<T> of(String topic, Schema schema, boolean ignoresAll) {
            Versions versions = new Versions(schema, published, ignoresAll);
            return registry == null
                    ? new SingleObjectFraming<>(versions)
                    : new RegistryFraming<>(registry, subject(topic), versions);
        }
    }

    private static String subject(String topic) {
        return topic + "-value";
    }
}
