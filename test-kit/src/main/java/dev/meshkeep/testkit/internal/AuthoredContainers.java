package dev.meshkeep.testkit.internal;

import dev.meshkeep.orchestrator.planner.Box;
import dev.meshkeep.orchestrator.planner.ContainerState;
import dev.meshkeep.orchestrator.planner.Hint;
import dev.meshkeep.orchestrator.world.WorldFile;
import dev.meshkeep.schemas.Limits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Makes the authored containers of a mesh. */
public final class AuthoredContainers {
    private static final double SIDE_METRES = 64;

    private AuthoredContainers() {}

    /** Cubes that stand in a row along x. */
    public static List<ContainerState> row(String... ids) {
        return IntStream.range(0, ids.length)
                .mapToObj(i -> ContainerState.of(
                        Limits.checkKey("container id", ids[i]),
                        "",
                        new Box((i + 0.5) * SIDE_METRES, 0, SIDE_METRES / 2, SIDE_METRES, SIDE_METRES, SIDE_METRES),
                        Hint.NONE))
                .toList();
    }

    public static List<ContainerState> read(Path worldFile) {
        try {
            return WorldFile.read(worldFile);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read the world file " + worldFile, e);
        }
    }
}
