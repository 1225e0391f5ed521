package minecraft;

import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Handling;
import dev.meshkeep.worker.MessageType;
import dev.meshkeep.worker.Persist;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import net.minestom.server.coordinate.BlockVec;
import net.minestom.server.coordinate.Point;
import net.minestom.server.instance.block.Block;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;

/** The blocks that players have changed in one Minecraft chunk. They change only by message, from here or from anywhere. */
final class Plot {
    record Place(int spot, String block, Stack item) {}

    record Break(int spot) {}

    static final MessageType<Place> PLACE = MessageType.of("place", Place.class);
    static final MessageType<Break> BREAK = MessageType.of("break", Break.class);

    static final EntityType<Plot> TYPE = EntityType.inWorld("plot", Plot::new)
            .annotatedFields()
            .on(PLACE, Plot::place)
            .on(BREAK, Plot::dig)
            .build();

    /** Well within the size of a state. */
    private static final int MAX_CHANGES = 10_000;

    @Persist int x;
    @Persist int z;

    /** By spot, the state of each block that is not the generated one. */
    @Persist Map<Integer, String> changes = new HashMap<>();

    static Plot at(int x, int z) {
        Plot plot = new Plot();
        plot.x = x;
        plot.z = z;
        return plot;
    }

    static String keyOf(int x, int z) {
        return "plot:" + x + "," + z;
    }

    static int spotOf(Point block) {
        return block.blockY() << 8 | (block.blockZ() & 15) << 4 | block.blockX() & 15;
    }

    BlockVec positionOf(int spot) {
        return new BlockVec(x * 16 + (spot & 15), spot >> 8, z * 16 + (spot >> 4 & 15));
    }

    Block blockAt(int spot) {
        String state = changes.get(spot);
        return state == null ? World.generated(spot >> 8) : Block.fromState(state);
    }

    private void place(Place place, Handling tx) {
        if (blockAt(place.spot).isAir()) set(place.spot, Block.fromState(place.block), tx);
        else tx.refuse("a block is there");
    }

    /** The block leaves the ground and reaches the digger in one save, so two who dig at once get one. */
    private void dig(Break dig, Handling tx) {
        Block block = blockAt(dig.spot);
        Material material = block.registry().material();
        if (block.isAir() || block.compare(Block.BEDROCK) || material == null) return;
        set(dig.spot, Block.AIR, tx);
        Avatar.Parcel drop = new Avatar.Parcel(0, Optional.of(Stack.of(ItemStack.of(material))), "");
        tx.sender().ifPresent(digger -> tx.send(digger, Avatar.PARCEL, drop));
    }

    private void set(int spot, Block block, Handling tx) {
        if (block.equals(World.generated(spot >> 8))) changes.remove(spot);
        else changes.put(spot, block.state());
        if (changes.size() > MAX_CHANGES) tx.refuse("this chunk is full");
        tx.afterSave(() -> Terrain.paint(this));
    }
}
