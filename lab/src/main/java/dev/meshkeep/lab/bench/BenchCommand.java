package dev.meshkeep.lab.bench;

import dev.meshkeep.lab.bench.cache.CacheBenchCommand;
import dev.meshkeep.lab.bench.messages.MessagesBenchCommand;
import dev.meshkeep.lab.bench.planner.PlannerBench;
import dev.meshkeep.lab.bench.query.QueryBenchCommand;
import dev.meshkeep.lab.bench.reads.ReadsBenchCommand;
import dev.meshkeep.lab.bench.replay.ReplayBenchCommand;
import dev.meshkeep.lab.bench.saves.SavesBenchCommand;
import dev.meshkeep.lab.bench.scale.ScaleBenchCommand;
import dev.meshkeep.lab.bench.sidecar.SidecarBenchCommand;
import dev.meshkeep.lab.bench.soak.SoakBenchCommand;
import dev.meshkeep.lab.bench.trades.TradesBenchCommand;
import dev.meshkeep.lab.bench.watch.WatchBenchCommand;
import dev.meshkeep.lab.bench.worker.FrameBench;
import dev.meshkeep.lab.bench.worker.LatencyBench;
import picocli.CommandLine.Command;

/** The parent of {@code meshkeep bench ...}. */
@Command(
        name = "bench",
        description = "Measure Meshkeep beside its alternatives, on this machine.",
        subcommands = {
            SavesBenchCommand.class,
            TradesBenchCommand.class,
            MessagesBenchCommand.class,
            ReadsBenchCommand.class,
            QueryBenchCommand.class,
            ScaleBenchCommand.class,
            SoakBenchCommand.class,
            LatencyBench.class,
            WatchBenchCommand.class,
            FrameBench.class,
            SidecarBenchCommand.class,
            CacheBenchCommand.class,
            ReplayBenchCommand.class,
            PlannerBench.class,
            CodecBench.class,
        })
public final class BenchCommand {}
