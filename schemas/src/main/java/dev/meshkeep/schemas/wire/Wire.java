package dev.meshkeep.schemas.wire;

import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.ControlRow;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Heartbeat;
import dev.meshkeep.schemas.event.Quarantined;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.event.Request;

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

    /** The framing that the settings ask for. */
    public static Wire of(MeshConfig config) {
        return SINGLE_OBJECT;
    }

    /** Avro's single-object encoding, which needs no server. */
    public static Wire singleObject() {
        return SINGLE_OBJECT;
    }
}
