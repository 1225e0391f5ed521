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
import java.util.Map;
import java.util.TreeMap;
import org.apache.avro.Schema;

/** The framing of each of a mesh's topics. */
public record Wire(
        Framing<Request> checkpoints,
        Framing<EntityRecord> entities,
        Framing<ControlRow> control,
        Framing<Reply> replies,
        Framing<Heartbeat> telemetry,
        Framing<Assignment> assignments,
        Framing<Quarantined> quarantine) {

    private static final Wire SINGLE_OBJECT = new Wire(
            new SingleObjectFraming<>(Request.getClassSchema()),
            new SingleObjectFraming<>(EntityRecord.getClassSchema()),
            new SingleObjectFraming<>(ControlRow.getClassSchema()),
            new SingleObjectFraming<>(Reply.getClassSchema()),
            new SingleObjectFraming<>(Heartbeat.getClassSchema()),
            new SingleObjectFraming<>(Assignment.getClassSchema()),
            new SingleObjectFraming<>(Quarantined.getClassSchema()));

    /**
     * The framing that the settings ask for. With a schema registry this calls it, and may throw {@link
     * RegistryUnavailableException}, so that encoding never has to.
     */
    public static Wire of(MeshConfig config) {
        return SchemaRegistry.of(config)
                .map(registry -> through(registry, config.topics()))
                .orElse(SINGLE_OBJECT);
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

    /** Avro's single-object encoding, which needs no server. */
    public static Wire singleObject() {
        return SINGLE_OBJECT;
    }

    private static Wire through(SchemaRegistry registry, Topics topics) {
        return new Wire(
                new RegistryFraming<>(
                        registry, subject(topics.checkpoints()), Request.getClassSchema(), SINGLE_OBJECT.checkpoints),
                new RegistryFraming<>(
                        registry, subject(topics.entities()), EntityRecord.getClassSchema(), SINGLE_OBJECT.entities),
                new RegistryFraming<>(
                        registry, subject(topics.control()), ControlRow.getClassSchema(), SINGLE_OBJECT.control),
                new RegistryFraming<>(
                        registry, subject(topics.replies()), Reply.getClassSchema(), SINGLE_OBJECT.replies),
                new RegistryFraming<>(
                        registry, subject(topics.telemetry()), Heartbeat.getClassSchema(), SINGLE_OBJECT.telemetry),
                new RegistryFraming<>(
                        registry,
                        subject(topics.assignments()),
                        Assignment.getClassSchema(),
                        SINGLE_OBJECT.assignments),
                new RegistryFraming<>(
                        registry,
                        subject(topics.quarantine()),
                        Quarantined.getClassSchema(),
                        SINGLE_OBJECT.quarantine));
    }

    private static String subject(String topic) {
        return topic + "-value";
    }
}
