package minecraft;

import java.io.IOException;
import java.io.UncheckedIOException;
import net.minestom.server.adventure.MinestomAdventure;
import net.minestom.server.item.ItemStack;

/** Some of one item, as it is saved and sent. The NBT has all of it, and the rest is for queries. */
record Stack(String item, int count, String nbt) {
    static Stack of(ItemStack stack) {
        try {
            String nbt = MinestomAdventure.tagStringIO().asString(stack.withAmount(1).toItemNBT());
            return new Stack(stack.material().key().value(), stack.amount(), nbt);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    ItemStack toItemStack() {
        try {
            return ItemStack.fromItemNBT(MinestomAdventure.tagStringIO().asCompound(nbt)).withAmount(count);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
