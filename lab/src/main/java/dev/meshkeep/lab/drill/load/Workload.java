package dev.meshkeep.lab.drill.load;

import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.space.Area;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.Pending;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A drill's world and what happens in it. The containers stand in a square grid, and each piece starts with one item.
 *
 * @param changing the share of the pieces that is changed and marked dirty each second
 * @param tradesPerSecond on each worker: atomic swaps of two pieces' items
 * @param movesPerSecond on each worker: moves of a piece to any container, which is often a handover
 */
public record Workload(int containers, int entities, double changing, int tradesPerSecond, int movesPerSecond) {
    private static final int MAX_CONTAINERS = 10_000;
    private static final int MAX_ENTITIES = 1_000_000;
    private static final int METRES = 64;

    public Workload {
        if (containers < 2 || containers > MAX_CONTAINERS) {
            throw new UserError("the containers must be from 2 to %d, not %d".formatted(MAX_CONTAINERS, containers));
        }
        if (entities < containers || entities > MAX_ENTITIES) {
            throw new UserError("the entities must be from %d, one for each container, to %d, not %d"
                    .formatted(containers, MAX_ENTITIES, entities));
        }
    }

    public static String containerId(int number) {
        return "c" + number;
    }

    /** Writes the world file, for the service's setting {@code world}. */
    public String writeWorld(Rig rig) {
        int side = (int) Math.ceil(Math.sqrt(containers));
        Vec3 size = new Vec3(METRES, METRES, METRES);
        return rig.writeWorld(IntStream.range(0, containers)
                .mapToObj(i -> new Area(
                        containerId(i),
                        "",
                        "",
                        new Vec3(i % side * METRES, 0, Math.floorDiv(i, side) * METRES),
                        size,
                        ""))
                .toList());
    }

    /** Fills a container, unless that was ever done. The pieces are passed on as they are spawned. */
    public Pending<Boolean> seed(Container container, Consumer<Piece> spawned) {
        return container.seedOnce("pieces", seeder -> {
            for (int item = Integer.parseInt(container.id().substring(1)); item < entities; item += containers) {
                spawned.accept(seeder.spawn(Piece.TYPE, Piece.carrying(item)));
            }
        });
    }

    List<String> toWords() {
        return Stream.<Object>of(containers, entities, changing, tradesPerSecond, movesPerSecond)
                .map(String::valueOf)
                .toList();
    }

    static Workload fromWords(List<String> words) {
        return new Workload(
                Integer.parseInt(words.get(0)),
                Integer.parseInt(words.get(1)),
                Double.parseDouble(words.get(2)),
                Integer.parseInt(words.get(3)),
                Integer.parseInt(words.get(4)));
    }
}
