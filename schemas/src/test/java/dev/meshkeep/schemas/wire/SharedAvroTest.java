package dev.meshkeep.schemas.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.schemas.event.Heartbeat;
import dev.meshkeep.schemas.event.Phase;
import dev.meshkeep.schemas.event.TypeInfo;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.util.ClassSecurityValidator;
import org.junit.jupiter.api.Test;

/** A game that uses Avro itself must not notice us. */
class SharedAvroTest {
    @Test
    void eventsAreBuiltWrittenAndReadUnderAValidatorThatTrustsNothing() {
        assertThat(ClassSecurityValidator.getGlobal()).isSameAs(ClassSecurityValidator.DEFAULT);
        Heartbeat built = Heartbeat.newBuilder()
                .setWorker("w")
                .setIncarnation(1)
                .setPhase(Phase.JOINING)
                .setTypes(List.of(TypeInfo.newBuilder()
                        .setName("crate")
                        .setVersion(1)
                        .setEntries(Map.of())
                        .build()))
                .build();
        Framing<Heartbeat> framing = Wire.singleObject().telemetry();

        assertThat(framing.decode(framing.encode(Heartbeat.newBuilder(built).build())))
                .isEqualTo(built);

        assertThat(ClassSecurityValidator.getGlobal()).isSameAs(ClassSecurityValidator.DEFAULT);
        assertThat(SpecificData.get().useCustomCoders()).isFalse();
    }
}
