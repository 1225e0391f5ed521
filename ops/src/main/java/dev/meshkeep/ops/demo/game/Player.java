package dev.meshkeep.ops.demo.game;

import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Persist;

/** A client's pawn. It comes back only when its key is claimed, at a login. */
public final class Player extends Merchant {
    static final EntityType<Player> TYPE = saved(EntityType.byKey("player", Player::new))
            .displayName(player -> player.name)
            .handoverOnly("stamina", Codecs.FLOAT, player -> player.stamina, (player, left) -> player.stamina = left)
            .build();

    @Persist("hunts")
    int hunts;

    /** Travels with a handover, and is not worth storing. */
    float stamina;

    Player() {}
}
