package dev.meshkeep.ops.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.apache.kafka.server.common.MetadataVersion;
import org.junit.jupiter.api.Test;

class BrokerChecksTest {
    @Test
    void onlyTheReleasesThatLoseMarkersAreWarnedOf() {
        assertThat(of(MetadataVersion.IBP_3_9_IV0, false)).isEqualTo(Finding.ok("version", "Kafka 3.9"));
        assertThat(of(MetadataVersion.IBP_4_3_IV0, false).detail()).contains("KAFKA-20734");
        assertThat(of(MetadataVersion.IBP_4_3_IV0, true)).isEqualTo(Finding.ok("version", "Kafka 4.3"));
        assertThat(BrokerChecks.ofVersion(Optional.of(Short.MAX_VALUE), false).verdict())
                .isEqualTo(Finding.Verdict.OK);
    }

    private static Finding of(MetadataVersion newest, boolean embedded) {
        return BrokerChecks.ofVersion(Optional.of(newest.featureLevel()), embedded);
    }
}
