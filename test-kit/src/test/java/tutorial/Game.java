package tutorial;

import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Saved;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.util.ArrayList;
import java.util.List;

final class Game implements WorkerListener {
    final List<Crate> crates = new ArrayList<>();
    private final Worker mesh;

    Game(Worker mesh) {
        this.mesh = mesh;
    }

    @Override
    public void onContainerReady(Container container) {
        container.seedOnce("treasure", seeder -> {
            Crate crate = new Crate();
            crate.gold = 100;
            crates.add(seeder.spawn(Crate.TYPE, crate));
        });
    }

    @Override
    public void onArrive(Object entity, Arrival how) {
        if (entity instanceof Crate crate) crates.add(crate);
    }

    @Override
    public void onLeave(Object entity, Departure why) {
        crates.remove(entity);
    }

    Pending<Player> login(String account) {
        return mesh.claim(Player.TYPE, "player:" + account, Player::new);
    }

    Pending<Saved> loot(Player player, Crate crate) {
        return mesh.together("loot", List.of(player, crate), tx -> {
            player.gold += crate.gold;
            tx.destroy(crate);
        });
    }
}
