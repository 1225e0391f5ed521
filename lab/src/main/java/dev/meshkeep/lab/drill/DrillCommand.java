package dev.meshkeep.lab.drill;

import dev.meshkeep.lab.conformance.ConformanceDrill;
import dev.meshkeep.lab.drill.cluster.ClusterDrill;
import dev.meshkeep.lab.drill.messages.MessagesDrill;
import dev.meshkeep.lab.drill.rollback.RollbackDrill;
import picocli.CommandLine.Command;

/** The parent of {@code meshkeep drill ...}. */
@Command(
        name = "drill",
        description = "Inject real faults, and check that every guarantee holds.",
        subcommands = {
            FailoverDrill.class,
            ClusterDrill.class,
            SimulateDrill.class,
            DisasterDrill.class,
            TradesDrill.class,
            MessagesDrill.class,
            RollbackDrill.class,
            ConformanceDrill.class,
        })
public final class DrillCommand {}
