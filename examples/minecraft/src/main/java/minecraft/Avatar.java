package minecraft;

import dev.meshkeep.space.ChunkCoord;
import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Quat;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Handling;
import dev.meshkeep.worker.MessageType;
import dev.meshkeep.worker.Persist;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.Player;
import net.minestom.server.inventory.PlayerInventory;
import net.minestom.server.inventory.TransactionOption;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import org.jspecify.annotations.Nullable;

/** What is saved of a player. It outlives any connection, and goes from server to server. */
final class Avatar {
    /** Gold, items and words for a player. An empty note is not shown. */
    record Parcel(long gold, Optional<Stack> items, String note) {}

    static final MessageType<Parcel> PARCEL = MessageType.of("parcel", Parcel.class);

    static final EntityType<Avatar> TYPE = EntityType.byKey("player", Avatar::new)
            .annotatedFields()
            .field("inventory", Codecs.mapOf(Codecs.INT, Codecs.recordOf(Stack.class)), Avatar::slots, Avatar::setSlots)
            .pose(avatar -> avatar.pose, (avatar, pose) -> avatar.pose = pose)
            .displayName(avatar -> avatar.name)
            // Minestom changes an inventory by itself, and the periodic pass finds that.
            .checkEvery(Duration.ofMillis(250))
            .poseEvery(Duration.ofMillis(100))
            .on(PARCEL, Avatar::receive)
            .onReturned(PARCEL, (avatar, parcel, why) -> avatar.keep(
                    new Parcel(parcel.gold, parcel.items, "It came back: " + why.detail())))
            .onReturned(Plot.PLACE, (avatar, place, why) -> avatar.keep(new Parcel(0, Optional.of(place.item()), "")))
            .onReturned(Plot.BREAK, (avatar, dig, why) -> {})
            .build();

    private static final int CURSOR = -1;
    private static final int MAX_UNOPENED = 1_000;

    @Persist String name = "";
    @Persist(indexed = true) long gold;

    /** The container that the pose is relative to. */
    @Persist ChunkCoord region = World.REGIONS.coordOf(World.SPAWN);

    /** What waits for its player to be online, and to have room. */
    @Persist final List<Stack> undelivered = new ArrayList<>();
    @Persist final List<String> unread = new ArrayList<>();

    private Pose pose = new Pose(World.REGIONS.chunk(region).toLocal(World.SPAWN), Quat.IDENTITY);
    private Map<Integer, Stack> slots = Map.of();

    /** While there is one, its inventory is the true one. */
    private @Nullable Player player;

    static String keyOf(String name) {
        return "player:" + name.toLowerCase(Locale.ROOT);
    }

    static Avatar newcomer(String name) {
        Avatar avatar = new Avatar();
        avatar.name = name;
        avatar.gold = 1_000;
        avatar.undelivered.add(Stack.of(ItemStack.of(Material.COBBLESTONE, 64)));
        return avatar;
    }

    @Nullable Player player() {
        return player;
    }

    /** Moves the inventory from the last connection, if any, to this one. */
    void connect(@Nullable Player next) {
        Map<Integer, Stack> held = slots();
        player = next;
        setSlots(held);
    }

    Pos position() {
        Vec3 at = World.REGIONS.chunk(region).toScope(pose.position());
        double yaw = Math.toDegrees(2 * Math.atan2(pose.rotation().y(), pose.rotation().w()));
        return new Pos(at.x(), at.y(), at.z(), (float) yaw, 0);
    }

    void setPosition(ChunkCoord in, Pos at) {
        region = in;
        pose = new Pose(World.REGIONS.chunk(in).toLocal(World.vectorOf(at)), Quat.yaw(at.yaw()));
    }

    /** Tells the player what has come, and puts into the inventory what fits. */
    void deliver(Player to) {
        unread.forEach(to::sendMessage);
        unread.clear();
        // What is on the cursor needs a slot to go back to.
        if (!to.getInventory().getCursorItem().isAir()) return;
        undelivered.removeIf(
                stack -> to.getInventory().addItemStack(stack.toItemStack(), TransactionOption.ALL_OR_NOTHING));
    }

    private void receive(Parcel parcel, Handling tx) {
        if (undelivered.size() + unread.size() < MAX_UNOPENED) keep(parcel);
        else tx.refuse(name + " has no room");
    }

    private void keep(Parcel parcel) {
        gold += parcel.gold;
        parcel.items.ifPresent(undelivered::add);
        if (!parcel.note.isEmpty()) unread.add(parcel.note);
    }

    private Map<Integer, Stack> slots() {
        if (player == null) return slots;
        PlayerInventory inventory = player.getInventory();
        Map<Integer, Stack> present = new TreeMap<>();
        for (int slot = CURSOR; slot < inventory.getSize(); slot++) {
            ItemStack stack = slot == CURSOR ? inventory.getCursorItem() : inventory.getItemStack(slot);
            if (!stack.isAir()) present.put(slot, Stack.of(stack));
        }
        return present;
    }

    private void setSlots(Map<Integer, Stack> saved) {
        slots = saved;
        if (player == null) return;
        PlayerInventory inventory = player.getInventory();
        inventory.clear();
        saved.forEach((slot, stack) -> {
            if (slot == CURSOR) inventory.setCursorItem(stack.toItemStack());
            else inventory.setItemStack(slot, stack.toItemStack());
        });
    }
}
