package minecraft;

import dev.meshkeep.space.ChunkGrid;
import dev.meshkeep.space.Vec3;
import net.minestom.server.coordinate.Point;
import net.minestom.server.instance.block.Block;

/** What every server has to agree on. */
final class World {
    /** A region is so many Minecraft chunks wide. It is what the planner deals, and its border is where players transfer. */
    static final int CHUNKS_PER_REGION = 4;

    static final ChunkGrid REGIONS = ChunkGrid.planar("overworld", 16 * CHUNKS_PER_REGION);
    static final int GROUND = 4;
    static final Vec3 SPAWN = new Vec3(6.5f, GROUND, 32.5f);

    private World() {}

    static Block generated(int y) {
        if (y < 0 || y >= GROUND) return Block.AIR;
        return y == 0 ? Block.BEDROCK : y < GROUND - 1 ? Block.DIRT : Block.GRASS_BLOCK;
    }

    static Vec3 vectorOf(Point point) {
        return new Vec3((float) point.x(), (float) point.y(), (float) point.z());
    }
}
