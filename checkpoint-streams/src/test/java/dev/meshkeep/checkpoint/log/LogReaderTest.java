package dev.meshkeep.checkpoint.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.checkpoint.LiveMesh;
import java.util.List;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.junit.jupiter.api.Test;

class LogReaderTest {
    @Test
    void aTimeThatTheBrokerDoesNotReportHasNoLimit() throws Exception {
        try (LiveMesh mesh = new LiveMesh(1);
                LogReader log = new LogReader(mesh.config())) {
            assertThat(log.settingsOf(mesh.config().topics().entities()).applyAsLong("unknown.ms"))
                    .isEqualTo(Long.MAX_VALUE);
        }
    }

    @Test
    void aBrokerWithoutACompactionLagKeepsNoHistoryAndPromisesNoErasure() {
        Config asRedpanda = new Config(List.of(new ConfigEntry("delete.retention.ms", "-1")));
        assertThat(LogReader.timeIn(asRedpanda, "min.compaction.lag.ms")).isZero();
        assertThat(LogReader.timeIn(asRedpanda, "max.compaction.lag.ms")).isEqualTo(Long.MAX_VALUE);
        assertThat(LogReader.timeIn(asRedpanda, "delete.retention.ms")).isEqualTo(Long.MAX_VALUE);
    }
}
