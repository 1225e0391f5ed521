package dev.meshkeep.lab.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.ops.Main;
import dev.meshkeep.ops.cli.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class SavesBenchTest {
    /** The command itself fails unless each store holds exactly the versions that were counted. */
    @Test
    void everySideCommitsWhatItCounts() throws IOException {
        StringWriter out = new StringWriter();

        int exit = Main.commandLine()
                .setOut(new PrintWriter(out))
                .execute("bench", "saves", "--workload", "game", "--entities", "1000", "--seconds", "0.2", "--json");

        assertThat(exit).isZero();
        JsonNode report = Json.MAPPER.readTree(out.toString());
        assertThat(report.get("game").fieldNames())
                .toIterable()
                .containsExactly("meshkeep", "batchedPostgres", "postgresCommitEach", "valkey");
        assertThat(report.findValues("savesPerSecond")).isNotEmpty().allMatch(rate -> rate.asLong() > 0);
    }
}
