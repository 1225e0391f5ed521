package dev.meshkeep.schemas;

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

    private static final int MAX_SAVES = 256;

    private static final int MAX_BYTES = 192 << 10;

    private static final class Pack {
        final List<KeyedSave> saves = new ArrayList<>();
        int bytes;
        long sender;
        boolean transactional;
        boolean wantsAck;
    }

    private final Sink sink;
    private final List<Pack> open = new ArrayList<>();

    public Packer(Sink sink) {
        this.sink = sink;
    }

    /** A save that wants an ack gets it after the last one of its pack. */
    public void add(String key, int partition, Request request) {
        while (open.size() <= partition) open.add(new Pack());
        if (!(request.getBody() instanceof Save save)) {
            send(partition);
            sink.accept(key, partition, request);
            return;
        }
        if (open.get(partition).transactional != request.getTransactional()) send(partition);
        Pack pack = open.get(partition);
        pack.saves.add(new KeyedSave(key, request.getSequence(), save));
        pack.bytes += AtomicParts.bytesOf(key, save);
        pack.sender = request.getSender();
        pack.transactional = request.getTransactional();
        pack.wantsAck |= request.getWantsAck();
        if (pack.saves.size() == MAX_SAVES || pack.bytes >= MAX_BYTES) send(partition);
    }

    /** Passes on the saves that still wait for company. */
    public void flush() {
        for (int partition = 0; partition < open.size(); partition++) send(partition);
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

    private void send(int partition) {
        Pack pack = open.get(partition);
        if (pack.saves.isEmpty()) return;
        open.set(partition, new Pack());
        KeyedSave last = pack.saves.get(pack.saves.size() - 1);
        boolean alone = pack.saves.size() == 1;
        Object body = alone ? last.getSave() : new Saves(pack.saves);
        sink.accept(
                alone ? last.getKey() : Topics.PARTITION_KEY,
                partition,
                new Request(pack.sender, last.getSequence(), pack.wantsAck, pack.transactional, body));
    }
}
