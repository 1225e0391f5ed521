package dev.meshkeep.history.versions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.history.replay.Erasures;
import dev.meshkeep.history.replay.Versions;
import dev.meshkeep.schemas.entity.Entities;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.state.SchemaCatalog;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class HistoryTest {
    private static final int VERSIONS = 9_000;
    private static final int RENAMED_AT = 3;

    /** Seven to a millisecond, the newest first. The entity walks all the while, and is renamed once. */
    private static final List<Version> WALK = IntStream.iterate(VERSIONS, i -> i > 0, i -> i - 1)
            .mapToObj(HistoryTest::version)
            .toList();

    private static final Versions SOURCE = new Versions() {
        @Override
        public String source() {
            return "memory";
        }

        @Override
        public long keptSince() {
            return 0;
        }

        @Override
        public List<Version> versionsOf(String key, long untilMs, int limit) {
            return WALK.stream()
                    .filter(version -> version.loggedAt() <= untilMs)
                    .limit(limit)
                    .toList();
        }
    };

    private static Version version(int number) {
        Entity entity = Entities.copy(MessageRecords.blank());
        entity.setName(number < RENAMED_AT ? "Ada" : "Lovelace");
        entity.setMotion(Entities.motion(Pose.at(number, 0, 0), Vec3.ZERO));
        EntityRecord record = new EntityRecord();
        record.setVersion(number);
        record.setChange(Change.SAVED);
        record.setSavedBy("w1");
        record.setReason("");
        record.setEntity(entity);
        return new Version("ada", number, 1_000 + number / 7, record);
    }

    /** The versions on each page. */
    private static List<List<Long>> pages(History.Cursor first, int limit, boolean movement) {
        List<List<Long>> pages = new ArrayList<>();
        History page;
        History.Cursor from = first;
        do {
            History.Wanted wanted = new History.Wanted("ada", from, limit, movement, null);
            page = History.of(wanted, SOURCE, Erasures.NONE, entity -> State.of(entity, new SchemaCatalog()));
            pages.add(page.versions().stream().map(History.Step::version).toList());
            if (page.more()) from = History.Cursor.parse(page.after());
        } while (page.more());
        return pages;
    }

    @Test
    void pagesThatEndWithinAMillisecondMeetEachVersionOnce() {
        assertThat(pages(History.Cursor.until(1_005), 2, true).stream().flatMap(List::stream))
                .containsExactlyElementsOf(
                        LongStream.iterate(41, i -> i > 0, i -> i - 1).boxed().toList());
    }

    @Test
    void aSearchPastMovementIsBoundedAndGoesOnWhereItStopped() {
        assertThat(pages(History.Cursor.until(Long.MAX_VALUE), 20, false))
                .containsExactly(List.of(), List.of(), List.of((long) RENAMED_AT, 1L));
    }
}
