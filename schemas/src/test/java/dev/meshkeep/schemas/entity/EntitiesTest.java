package dev.meshkeep.schemas.entity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.schemas.PoseRecords;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Vec3;
import java.nio.ByteBuffer;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;

class EntitiesTest {
    @Test
    void aChangeOfAnyFieldButTheMotionIsMoreThanAMove() {
        Entity blank = PoseRecords.blank(Entities.motion(Pose.ORIGIN, Vec3.ZERO));
        Entity other = new Entity(
                "type",
                1,
                1L,
                "name",
                true,
                true,
                true,
                true,
                new Location("", "yard", "", ""),
                Entities.motion(Pose.ORIGIN, new Vec3(1, 0, 0)),
                ByteBuffer.allocate(1));

        for (Schema.Field field : Entity.getClassSchema().getFields()) {
            Entity changed = Entities.copy(blank);
            changed.put(field.pos(), other.get(field.pos()));
            assertThat(Entities.areEqualButForMotion(blank, changed))
                    .as(field.name())
                    .isEqualTo(field.name().equals("motion"));
        }
    }
}
