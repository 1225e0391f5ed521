package tutorial;

import dev.meshkeep.space.Pose;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.EntityType;

final class Player {
    static final EntityType<Player> TYPE = EntityType.byKey("player", Player::new)
            .pose(player -> player.pose, (player, pose) -> player.pose = pose)
            .field("gold", Codecs.INT, player -> player.gold, (player, gold) -> player.gold = gold)
            .build();

    Pose pose = Pose.ORIGIN;
    int gold;
}
