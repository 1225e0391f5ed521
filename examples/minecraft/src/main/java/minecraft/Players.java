package minecraft;

import dev.meshkeep.space.Area;
import dev.meshkeep.space.ChunkCoord;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Worker;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.Player;
import net.minestom.server.event.player.AsyncPlayerConfigurationEvent;

/** The avatars on this server, and their connections. But for {@link #logIn} and {@link #act}, it is for the worker's thread. */
final class Players {
    /** How long an avatar that was handed over waits for its player to follow. */
    private static final int PATIENCE_TICKS = 20 * 20;

    /** A player has to be this many blocks past a border, or each step along it would be a transfer. */
    private static final int MARGIN = 2;

    private final Worker mesh;
    private final String lobby;
    private final Map<Avatar, Integer> ticksAlone = new HashMap<>();

    Players(Worker mesh, String lobby) {
        this.mesh = mesh;
        this.lobby = lobby;
    }

    Set<Avatar> avatars() {
        return ticksAlone.keySet();
    }

    /** Minestom gives each login a thread of its own, which may wait. */
    void logIn(AsyncPlayerConfigurationEvent event) {
        Player player = event.getPlayer();
        String name = player.getUsername();
        Place spawn = Place.in(World.REGIONS.chunkAt(World.SPAWN));
        try {
            Pos at = mesh.submit(_ -> mesh.claim(Avatar.TYPE, Avatar.keyOf(name), () -> Avatar.newcomer(name), spawn))
                    .orTimeout(20, TimeUnit.SECONDS)
                    .thenApplyAsync(avatar -> connect(avatar, player), mesh.executor())
                    .join();
            Terrain.painted(at).completeOnTimeout(null, 5, TimeUnit.SECONDS).join();
            player.setRespawnPoint(at);
            event.setSpawningInstance(Terrain.INSTANCE);
        } catch (CompletionException e) {
            player.kick("The world is not to be had just now. Please join again.");
        }
    }

    private Pos connect(Avatar avatar, Player player) {
        if (!mesh.holds(avatar)) throw new IllegalStateException("it has moved on already");
        Player earlier = avatar.player();
        avatar.connect(player);
        if (earlier != null) earlier.kick("You have logged in from another place.");
        return avatar.position();
    }

    /** Runs an action on the worker's thread, unless the player has gone by then. Any thread may call. */
    void act(Player player, Consumer<Avatar> action) {
        mesh.executor().execute(() -> {
            if (!(mesh.find(Avatar.keyOf(player.getUsername())).orElse(null) instanceof Avatar avatar)) return;
            try {
                if (avatar.player() == player) action.accept(avatar);
            } catch (IllegalArgumentException | MeshException refused) {
                player.sendMessage(refused.getMessage());
            }
        });
    }

    void arrived(Avatar avatar) {
        ticksAlone.put(avatar, 0);
    }

    void left(Avatar avatar, Departure why) {
        ticksAlone.remove(avatar);
        Player player = avatar.player();
        if (player == null) return;
        avatar.connect(null);
        switch (why.kind()) {
            case HANDED_OVER -> Lobby.transfer(player, why.newHolder().orElseThrow().address());
            case WANTED_ELSEWHERE -> player.kick("You have logged in from another place.");
            default -> Lobby.transfer(player, lobby);
        }
    }

    void tick() {
        if (!mesh.health().hasRoom()) return;
        for (Avatar avatar : List.copyOf(avatars())) {
            Player player = avatar.player();
            if (!mesh.holds(avatar)) continue;
            if (player == null ? ticksAlone.merge(avatar, 1, Integer::sum) > PATIENCE_TICKS : !player.isOnline()) {
                mesh.release(avatar);
            } else if (player != null && player.getInstance() != null) {
                avatar.deliver(player);
                follow(avatar, player.getPosition());
            }
        }
    }

    /** If another server has the region, the mesh hands the avatar over, and {@link #left} sends its player after it. */
    private void follow(Avatar avatar, Pos at) {
        Area last = World.REGIONS.chunk(avatar.region);
        Vec3 offset = last.toLocal(World.vectorOf(at));
        boolean stays = Math.max(Math.abs(offset.x()), Math.abs(offset.z())) < World.REGIONS.cellSize() / 2 + MARGIN;
        ChunkCoord region = stays ? avatar.region : World.REGIONS.coordOf(World.vectorOf(at));
        avatar.setPosition(region, at);
        if (!stays || mesh.container(last.id()).isEmpty()) mesh.move(avatar, Place.in(World.REGIONS.chunk(region)));
    }
}
