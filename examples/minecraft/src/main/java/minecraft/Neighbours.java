package minecraft;

import dev.meshkeep.worker.Seen;
import dev.meshkeep.worker.WatchListener;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.EntityType;
import net.minestom.server.entity.GameMode;
import net.minestom.server.entity.Player;
import net.minestom.server.network.packet.server.play.PlayerInfoRemovePacket;
import net.minestom.server.network.packet.server.play.PlayerInfoUpdatePacket;

/** Shows the blocks and players of other servers. */
final class Neighbours implements WatchListener {
    private final Map<String, Figure> figures = new HashMap<>();

    @Override
    public void onSeen(Seen entity) {
        onChanged(entity);
    }

    @Override
    public void onChanged(Seen entity) {
        if (entity.is(Plot.TYPE)) Terrain.paint(entity.as(Plot.TYPE));
        if (!entity.is(Avatar.TYPE)) return;
        Avatar avatar = entity.as(Avatar.TYPE);
        figures.computeIfAbsent(entity.key(), _ -> new Figure(avatar.name)).standAt(avatar.position());
    }

    @Override
    public void onGone(Seen last, Gone why) {
        Figure figure = figures.remove(last.key());
        if (figure != null) figure.remove();
    }

    /** Looks like a player. A client draws one only if it is in its list of players. */
    private static final class Figure extends Entity {
        private final String name;

        Figure(String name) {
            super(EntityType.PLAYER);
            this.name = name;
            setNoGravity(true);
        }

        void standAt(Pos at) {
            (getInstance() == null ? setInstance(Terrain.INSTANCE, at) : teleport(at)).join();
        }

        @Override
        public void updateNewViewer(Player viewer) {
            var entry = new PlayerInfoUpdatePacket.Entry(
                    getUuid(), name, List.of(), false, 0, GameMode.SURVIVAL, null, null, 0, true);
            viewer.sendPacket(new PlayerInfoUpdatePacket(PlayerInfoUpdatePacket.Action.ADD_PLAYER, entry));
            super.updateNewViewer(viewer);
        }

        @Override
        public void updateOldViewer(Player viewer) {
            super.updateOldViewer(viewer);
            viewer.sendPacket(new PlayerInfoRemovePacket(getUuid()));
        }
    }
}
