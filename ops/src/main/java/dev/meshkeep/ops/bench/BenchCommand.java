package dev.meshkeep.ops.bench;

import picocli.CommandLine.Command;

/** The parent of {@code meshkeep bench ...}. */
@Command(
        name = "bench",
        description = "Measure Meshkeep beside its alternatives, on this machine.",
        subcommands = {})
public final class BenchCommand {}
