package dev.meshkeep.lab.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.ops.Main;
import dev.meshkeep.ops.cli.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class TradesBenchTest {
    /** The command itself fails unless each store holds the balances that its transfers left. */
    @Test
    void everySideStoresWhatItCounts() throws IOException {
        StringWriter out = new StringWriter();
        int exit = Main.commandLine()
                .setOut(new PrintWriter(out))
                .execute("bench", "trades", "--round", "hot", "--seconds", "0.1", "--json");

        assertThat(exit).isZero();
        JsonNode report = Json.MAPPER.readTree(out.toString());
        assertThat(report.findValues("perSecond")).hasSize(3).allMatch(rate -> rate.asLong() > 0);
        assertThat(report.fieldNames()).toIterable().contains("hotVsPostgres", "hotVsValkey", "hotP99Ms");
    }
}
