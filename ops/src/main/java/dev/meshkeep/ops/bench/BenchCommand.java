package dev.meshkeep.ops.bench;

import dev.meshkeep.ops.bench.cache.CacheBenchCommand;
import dev.meshkeep.ops.bench.planner.PlannerBench;
import dev.meshkeep.ops.bench.reads.ReadsBenchCommand;
import dev.meshkeep.ops.bench.replay.ReplayBenchCommand;
import dev.meshkeep.ops.bench.saves.SavesBenchCommand;
import dev.meshkeep.ops.bench.scale.ScaleBenchCommand;
import dev.meshkeep.ops.bench.soak.SoakBenchCommand;
import dev.meshkeep.ops.bench.worker.FrameBench;
import dev.meshkeep.ops.bench.worker.LatencyBench;
import picocli.CommandLine.Command;

/** The parent of {@code meshkeep bench ...}. */
@Command(
        name = "bench",
        description = "Measure Meshkeep beside its alternatives, on this machine.",
        subcommands = {
            SavesBenchCommand.class,
            ReadsBenchCommand.class,
            ScaleBenchCommand.class,
            SoakBenchCommand.class,
            LatencyBench.class,
            FrameBench.class,
            CacheBenchCommand.class,
            ReplayBenchCommand.class,
            PlannerBench.class,
        })
public final class BenchCommand {}
