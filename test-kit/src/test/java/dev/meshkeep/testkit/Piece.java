package dev.meshkeep.testkit;

import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.SavedEntity;

/** An entity of any of the test game's types. */
final class Piece {
    static final EntityType<Piece> CRATE =
            saved(EntityType.inWorld("crate", Piece::new)).build();
    static final EntityType<Piece> SHIP =
            saved(EntityType.inWorld("ship", Piece::new)).carrier().build();
    static final EntityType<Piece> PLAYER =
            saved(EntityType.byKey("player", Piece::new)).build();
    static final EntityType<Piece> DOOR = saved(EntityType.scene("door")).build();
    static final EntityType<Piece> SPARK =
            saved(EntityType.ephemeral("spark", Piece::new)).build();

    String name = "";
    int gems;
    Pose pose = Pose.ORIGIN;
    Vec3 velocity = Vec3.ZERO;
    String spell = "";
    byte[] bulk = {};

    static Piece named(String name) {
        Piece piece = new Piece();
        piece.name = name;
        return piece;
    }

    static int gemsOf(SavedEntity record) {
        return record.get("gems", Codecs.INT).orElseThrow();
    }

    static EntityType.Builder<Piece> saved(EntityType.Builder<Piece> type) {
        return type.pose(piece -> piece.pose, (piece, pose) -> piece.pose = pose)
                .velocity(piece -> piece.velocity, (piece, velocity) -> piece.velocity = velocity)
                .field("name", Codecs.STRING, piece -> piece.name, (piece, name) -> piece.name = name)
                .field("gems", Codecs.INT, piece -> piece.gems, (piece, gems) -> piece.gems = gems)
                .field("bulk", Codecs.LARGE_BYTES, piece -> piece.bulk, (piece, bulk) -> piece.bulk = bulk)
                .handoverOnly("spell", Codecs.STRING, piece -> piece.spell, (piece, spell) -> piece.spell = spell);
    }
}
