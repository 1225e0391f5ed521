package dev.meshkeep.ops.demo.game;

import dev.meshkeep.space.Area;
import dev.meshkeep.space.Pose;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Persist;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Worker;
import java.util.List;

/** A carrier: its crates change workers with it, and come back after it. */
final class Ship extends Thing {
    static final int HOLD = 6;
    static final EntityType<Ship> TYPE = saved(EntityType.inWorld("ship", Ship::new))
            .displayName(ship -> ship.name)
            .carrier()
            .serverDriven()
            .build();

    @Persist("name")
    String name = "";

    @Persist("lastHarbour")
    String lastHarbour = "";

    /** Leaves a crate in a harbour that it has just reached, and fills its hold from the quay. */
    void callAt(Worker mesh, Area harbour, List<Crate> quay) {
        lastHarbour = harbour.id();
        mesh.dirty(this);
        if (!mesh.ridersOf(this).isEmpty()) {
            Crate landed = (Crate) mesh.ridersOf(this).get(0);
            landed.voyages++;
            landed.pose = pose;
            mesh.move(landed, Place.in(harbour));
        }
        for (Crate crate : quay) {
            int berth = mesh.ridersOf(this).size();
            if (berth >= HOLD) return;
            crate.pose = Pose.at(0, 1, berth);
            mesh.move(crate, Place.aboard(this));
        }
    }
}
