package dev.meshkeep.schemas;

import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.KeyedSave;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.event.Save;
import dev.meshkeep.schemas.event.Saves;
import java.util.ArrayList;
import java.util.List;

/**
 * Packs one sender's saves into few Kafka records, since producer, broker and consumer each pay by the record. Every
 * partition gets its requests in the order in which they were added. For one thread.
 */
public final class Packer {
    /** Takes what is to be one Kafka record. */
    public interface Sink {
        void accept(String key, int partition, Request request);
    }

    /** Far below the least message limit, even if every text of every save is at its own. */
    private static final int MAX_SAVES = 256;

    private static final int MAX_BYTES = 96 << 10;

    private static final class Pack {
        final List<KeyedSave> saves = new ArrayList<>();
        int bytes;
        long sender;
    }

    private final Sink sink;
    private final List<Pack> open = new ArrayList<>();

    public Packer(Sink sink) {
        this.sink = sink;
    }

    public void add(String key, int partition, Request request) {
        while (open.size() <= partition) open.add(new Pack());
        if (!(request.getBody() instanceof Save save) || request.getTransactional() || save.getTransaction() != null) {
            send(partition, false);
            sink.accept(key, partition, request);
            return;
        }
        Pack pack = open.get(partition);
        pack.saves.add(new KeyedSave(key, request.getSequence(), save));
        Entity entity = save.getEntity();
        pack.bytes += key.length()
                + entity.getLocation().getContainer().length()
                + entity.getState().remaining();
        pack.sender = request.getSender();
        if (request.getWantsAck() || pack.saves.size() == MAX_SAVES || pack.bytes >= MAX_BYTES) {
            send(partition, request.getWantsAck());
        }
    }

    /** Passes on the saves that still wait for company. */
    public void flush() {
        for (int partition = 0; partition < open.size(); partition++) send(partition, false);
    }

    /** One save of a pack, as the request that it stands for. */
    public static Request unpack(Request pack, KeyedSave one, boolean isLast) {
        return new Request(
                pack.getSender(),
                one.getSequence(),
                isLast && pack.getWantsAck(),
                pack.getTransactional(),
                one.getSave());
    }

    private void send(int partition, boolean wantsAck) {
        Pack pack = open.get(partition);
        if (pack.saves.isEmpty()) return;
        open.set(partition, new Pack());
        KeyedSave last = pack.saves.get(pack.saves.size() - 1);
        boolean alone = pack.saves.size() == 1;
        Object body = alone ? last.getSave() : new Saves(pack.saves);
        sink.accept(
                alone ? last.getKey() : Topics.PARTITION_KEY,
                partition,
                new Request(pack.sender, last.getSequence(), wantsAck, false, body));
    }
}
