package recipes;

import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.MessageType;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Saved;
import dev.meshkeep.worker.Worker;
import java.util.List;

class Mail {
    record Parcel(String item, String note) {}

    static final MessageType<Parcel> PARCEL = MessageType.of("parcel", Parcel.class);

    static void addTo(EntityType.Builder<Player> type) {
        type.on(PARCEL, (player, parcel, tx) -> player.bag.add(parcel.item()))
                .onReturned(PARCEL, (player, parcel, why) -> player.bag.add(parcel.item()));
    }

    static Pending<Saved> send(Worker mesh, Player from, String to, String item, String note) {
        return mesh.together("mail", List.of(from), tx -> tx.send(to, PARCEL, new Parcel(from.take(item), note)));
    }
}
