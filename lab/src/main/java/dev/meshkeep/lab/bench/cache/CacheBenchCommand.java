package dev.meshkeep.lab.bench.cache;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.meshkeep.embedded.Janitor;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.Table;
import dev.meshkeep.server.errors.UserError;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep bench cache}. */
@Command(
        name = "cache",
        description = "Measure the shared cache beside a SQL blob and nginx, and a service while cold workers fill it.")
public final class CacheBenchCommand implements Callable<Integer> {
    enum Part {
        READS,
        FILL
    }

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Report(
            @Nullable List<ReadBench.Row> reads, @Nullable List<FillBench.Result> fills) {}

    @Option(names = "--only", paramLabel = "PART", description = "Run one part: reads or fill.")
    private @Nullable Part only;

    @Option(names = "--seconds", description = "The length of each round of reads (default: ${DEFAULT-VALUE}).")
    private double seconds = 1;

    @Option(names = "--workers", description = "How many cold workers fill the cache (default: ${DEFAULT-VALUE}).")
    private int workers = 64;

    @Option(names = "--quick", description = "Rounds of a fifth of the length, and a quarter of the workers.")
    private boolean quick;

    @Mixin
    private Output output;

    @Override
    public Integer call() throws Exception {
        if (!(seconds >= 0.01 && seconds <= 600) || workers < 1 || workers > 256) {
            throw new UserError("--seconds must be from 0.01 to 600, and --workers from 1 to 256");
        }
        Path folder = Files.createTempDirectory("meshkeep-bench-cache");
        Janitor cleaner = Janitor.atExit("sleep 1; rm -rf \"$1\"", List.of(folder.toString()));
        try {
            Duration round = Duration.ofMillis(Math.round(seconds * (quick ? 200 : 1000)));
            Report report = new Report(
                    only == Part.FILL ? null : new ReadBench(folder, round, output::progress).run(),
                    only == Part.READS
                            ? null
                            : new FillBench(folder, quick ? (workers + 3) / 4 : workers, output::progress).run());
            output.result(report, out -> print(report, out));
            return ExitCode.OK;
        } finally {
            cleaner.runNow();
        }
    }

    private static void print(Report report, PrintWriter out) {
        if (report.reads != null) {
            Table table = new Table(
                    "GETS/S", "OBJECTS", "MESHKEEP", "SQLITE BLOB", "POSTGRES BLOB", "NGINX", "X SQL BLOB", "X NGINX");
            report.reads.forEach(row -> table.row(
                    row.objectBytes() < 1 << 20
                            ? (row.objectBytes() >> 10) + " KiB"
                            : (row.objectBytes() >> 20) + " MiB",
                    row.objects(),
                    Math.round(row.meshkeep()),
                    Math.round(row.sqliteBlob()),
                    Math.round(row.postgresBlob()),
                    Math.round(row.nginx()),
                    String.format(Locale.ROOT, "%.2f", row.timesSqlBlob()),
                    String.format(Locale.ROOT, "%.2f", row.timesNginx())));
            table.print(out);
        }
        if (report.fills != null) {
            report.fills.forEach(fill -> fill.print(out));
        }
    }
}
