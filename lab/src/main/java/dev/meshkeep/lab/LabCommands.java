package dev.meshkeep.lab;

import dev.meshkeep.lab.bench.BenchCommand;
import dev.meshkeep.lab.demo.DemoCommand;
import dev.meshkeep.lab.drill.DrillCommand;
import dev.meshkeep.ops.ExtraCommands;
import java.util.ArrayList;
import java.util.List;

/** Adds {@code demo}, {@code bench} and {@code drill}. */
public final class LabCommands implements ExtraCommands {
    @Override
    public List<Class<?>> addTo(List<Class<?>> commands) {
        List<Class<?>> all = new ArrayList<>(List.of(DemoCommand.class));
        all.addAll(commands);
        all.addAll(List.of(BenchCommand.class, DrillCommand.class));
        return all;
    }
}
