package dev.meshkeep.ops.status;

import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.ServiceOptions;
import dev.meshkeep.ops.cli.Table;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code meshkeep dashboard}. */
@Command(name = "dashboard", description = "Print a link that signs one browser in to the dashboard, within an hour.")
public final class DashboardCommand implements Runnable {
    @Mixin
    private ServiceOptions service;

    @Mixin
    private Output output;

    @Override
    public void run() {
        String link = service.url()
                + service.client()
                        .post("/api/session/link", Map.of())
                        .path("path")
                        .asText();
        output.result(Map.of("link", link), out -> out.println(Table.printable(link)));
    }
}
