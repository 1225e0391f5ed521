package minecraft;

import dev.meshkeep.space.Area;
import dev.meshkeep.space.Vec3;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.Point;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.LightingChunk;

/** Minestom's picture of the plots, whichever server holds each. */
final class Terrain {
    static final InstanceContainer INSTANCE = MinecraftServer.getInstanceManager().createInstanceContainer();

    /** By plot, the spots that were changed when it was last painted. */
    private static final Map<String, Set<Integer>> PAINTED = new HashMap<>();

    private static final Map<String, CompletableFuture<Void>> FIRST_PAINT = new ConcurrentHashMap<>();

    static {
        INSTANCE.setChunkSupplier(LightingChunk::new);
        INSTANCE.setGenerator(unit -> {
            for (int y = 0; y < World.GROUND; y++) unit.modifier().fillHeight(y, y + 1, World.generated(y));
        });
    }

    private Terrain() {}

    static void paint(Plot plot) {
        String key = Plot.keyOf(plot.x, plot.z);
        Set<Integer> spots = new HashSet<>(PAINTED.getOrDefault(key, Set.of()));
        spots.addAll(plot.changes.keySet());
        if (!spots.isEmpty()) INSTANCE.loadChunk(plot.x, plot.z).join();
        for (int spot : spots) {
            Point at = plot.positionOf(spot);
            if (!INSTANCE.getBlock(at).equals(plot.blockAt(spot))) INSTANCE.setBlock(at, plot.blockAt(spot));
        }
        PAINTED.put(key, Set.copyOf(plot.changes.keySet()));
        firstPaint(key).complete(null);
    }

    /** Completes once a player could stand there. Any thread may call. */
    static CompletableFuture<Void> painted(Point at) {
        return firstPaint(Plot.keyOf(at.chunkX(), at.chunkZ())).copy();
    }

    /** Frees the chunks of the regions that this server neither holds nor watches. */
    static void keepOnly(Predicate<Area> isNeeded) {
        for (Chunk chunk : List.copyOf(INSTANCE.getChunks())) {
            Area region = World.REGIONS.chunkAt(new Vec3(chunk.getChunkX() * 16, 0, chunk.getChunkZ() * 16));
            if (isNeeded.test(region) || !chunk.getViewers().isEmpty()) continue;
            INSTANCE.unloadChunk(chunk);
            PAINTED.remove(Plot.keyOf(chunk.getChunkX(), chunk.getChunkZ()));
            FIRST_PAINT.remove(Plot.keyOf(chunk.getChunkX(), chunk.getChunkZ()));
        }
    }

    private static CompletableFuture<Void> firstPaint(String key) {
        return FIRST_PAINT.computeIfAbsent(key, _ -> new CompletableFuture<>());
    }
}
