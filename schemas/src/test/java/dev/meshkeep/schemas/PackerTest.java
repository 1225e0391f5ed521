package dev.meshkeep.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.schemas.entity.Entities;
import dev.meshkeep.schemas.event.Delete;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Part;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.event.Save;
import dev.meshkeep.schemas.wire.Wire;
import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Vec3;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PackerTest {
    private record Sent(String key, Request request) {}

    @Test
    void eachPartitionGetsTheSameRequestsInTheSameOrderInFewerRecords() {
        Random random = new Random(1);
        List<List<Sent>> added = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        List<List<Sent>> unpacked = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        List<Integer> sizes = new ArrayList<>();
        Packer packer = new Packer((key, partition, request) -> {
            sizes.add(Wire.singleObject().checkpoints().encode(request).length);
            List<Part> writes = Packer.writesOf(request);
            if (writes.isEmpty()) {
                unpacked.get(partition).add(new Sent(key, request));
                return;
            }
            int left = writes.size();
            for (Part one : writes) {
                unpacked.get(partition).add(new Sent(one.getKey(), Packer.unpack(request, one, --left == 0)));
            }
        });

        for (long sequence = 1; sequence <= 5_000; sequence++) {
            Entity entity = new Entity(
                    "crate",
                    0,
                    0L,
                    "",
                    false,
                    false,
                    false,
                    false,
                    new Location("", "yard", "", ""),
                    Entities.motion(Pose.ORIGIN, Vec3.ZERO),
                    ByteBuffer.allocate(random.nextInt(8_000)));
            Object body =
                    random.nextInt(50) == 0 ? new Delete(1L, "", null) : new Save(1L, false, false, "", null, entity);
            if (sequence % 1_000 > 900)
                body = Edit.newBuilder().setEntity(entity).build();
            Sent sent = new Sent("k" + sequence, new Request(7L, sequence, random.nextInt(50) == 0, false, body));
            int partition = random.nextInt(added.size());
            added.get(partition).add(sent);
            packer.add(sent.key, partition, sent.request);
        }
        packer.flush();

        for (int partition = 0; partition < added.size(); partition++) {
            assertThat(withoutAcks(unpacked.get(partition))).isEqualTo(withoutAcks(added.get(partition)));
            List<Long> acks = acksIn(unpacked.get(partition));
            assertThat(acksIn(added.get(partition)))
                    .allMatch(wanted -> acks.stream().anyMatch(ack -> ack >= wanted && ack < wanted + 500))
                    .hasSizeGreaterThanOrEqualTo(acks.size());
        }
        assertThat(sizes).hasSizeLessThan(1_000).allMatch(bytes -> bytes < 256 << 10);
    }

    private static List<List<Object>> withoutAcks(List<Sent> all) {
        return all.stream()
                .map(one -> List.of(one.key, one.request.getSequence(), one.request.getBody()))
                .toList();
    }

    private static List<Long> acksIn(List<Sent> all) {
        return all.stream()
                .map(Sent::request)
                .filter(Request::getWantsAck)
                .map(Request::getSequence)
                .toList();
    }
}
