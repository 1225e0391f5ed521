package dev.meshkeep.ops.bench;

import dev.meshkeep.ops.bench.cache.CacheBenchCommand;
import picocli.CommandLine.Command;

/** The parent of {@code meshkeep bench ...}. */
@Command(
        name = "bench",
        description = "Measure Meshkeep beside its alternatives, on this machine.",
        subcommands = {
            CacheBenchCommand.class,
        })
public final class BenchCommand {}
