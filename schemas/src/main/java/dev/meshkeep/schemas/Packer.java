package dev.meshkeep.schemas;

import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Edits;
import dev.meshkeep.schemas.event.Handled;
import dev.meshkeep.schemas.event.KeyedEdit;
import dev.meshkeep.schemas.event.KeyedSave;
import dev.meshkeep.schemas.event.Part;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.event.Save;
import dev.meshkeep.schemas.event.Saves;
import dev.meshkeep.schemas.event.Send;
import dev.meshkeep.schemas.event.Writes;
import java.util.ArrayList;
import java.util.List;

/**
 * Packs one sender's saves, messages and edits into few Kafka records, since producer, broker and consumer each pay by the record. Every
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
        final List<Part> writes = new ArrayList<>();
        boolean onlySaves = true;
        int bytes;
        long sender;
        boolean transactional;
        boolean hasEdits;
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
        Object body = request.getBody();
        if (!(body instanceof Save || body instanceof Send || body instanceof Handled || body instanceof Edit)) {
            send(partition);
            sink.accept(key, partition, request);
            return;
        }
        boolean isEdit = body instanceof Edit;
        Pack before = open.get(partition);
        if (before.transactional != request.getTransactional() || before.hasEdits != isEdit) send(partition);
        Pack pack = open.get(partition);
        pack.hasEdits = isEdit;
        pack.writes.add(new Part(key, request.getSequence(), body));
        pack.onlySaves &= body instanceof Save;
        pack.bytes += AtomicParts.bytesOf(key, body);
        pack.sender = request.getSender();
        pack.transactional = request.getTransactional();
        pack.wantsAck |= request.getWantsAck();
        if (pack.writes.size() == MAX_SAVES || pack.bytes >= MAX_BYTES) send(partition);
    }

    /** Passes on the saves that still wait for company. */
    public void flush() {
        for (int partition = 0; partition < open.size(); partition++) send(partition);
    }

    /** The writes in a request, which are none unless it is a pack. */
    public static List<Part> writesOf(Request request) {
        if (request.getBody() instanceof Writes pack) return pack.getWrites();
        if (request.getBody() instanceof Edits pack) {
            return pack.getEdits().stream()
                    .map(one -> new Part(one.getKey(), one.getSequence(), one.getEdit()))
                    .toList();
        }
        if (!(request.getBody() instanceof Saves pack)) return List.of();
        List<Part> writes = new ArrayList<>(pack.getSaves().size());
        for (KeyedSave one : pack.getSaves()) writes.add(new Part(one.getKey(), one.getSequence(), one.getSave()));
        return writes;
    }

    /** One write of a pack, as the request that it stands for. */
    public static Request unpack(Request pack, Part one, boolean isLast) {
        return new Request(
                pack.getSender(),
                one.getSequence(),
                isLast && pack.getWantsAck(),
                pack.getTransactional(),
                one.getBody());
    }

    private static Object bodyOf(Pack pack) {
        if (pack.hasEdits) {
            return new Edits(pack.writes.stream()
                    .map(one -> new KeyedEdit(one.getKey(), one.getSequence(), (Edit) one.getBody()))
                    .toList());
        }
        if (!pack.onlySaves) return new Writes(pack.writes);
        List<KeyedSave> saves = new ArrayList<>(pack.writes.size());
        for (Part one : pack.writes) saves.add(new KeyedSave(one.getKey(), one.getSequence(), (Save) one.getBody()));
        return new Saves(saves);
    }

    private void send(int partition) {
        Pack pack = open.get(partition);
        if (pack.writes.isEmpty()) return;
        open.set(partition, new Pack());
        Part last = pack.writes.get(pack.writes.size() - 1);
        boolean alone = pack.writes.size() == 1;
        Object body = alone ? last.getBody() : bodyOf(pack);
        sink.accept(
                alone ? last.getKey() : Topics.PARTITION_KEY,
                partition,
                new Request(pack.sender, last.getSequence(), pack.wantsAck, pack.transactional, body));
    }
}
