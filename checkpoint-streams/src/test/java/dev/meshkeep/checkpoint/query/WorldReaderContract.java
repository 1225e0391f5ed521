package dev.meshkeep.checkpoint.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.meshkeep.checkpoint.Entities;
import dev.meshkeep.checkpoint.LiveMesh;
import dev.meshkeep.checkpoint.RawWorker;
import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.read.ScanPage;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.checkpoint.rule.Ledger;
import dev.meshkeep.checkpoint.service.StoreService;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Location;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What every {@link WorldReader} promises. The tests share one mesh, and keep apart by their keys and scopes. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class WorldReaderContract {
    private static final byte[] STATE = {1, 0, 0};

    protected LiveMesh mesh;
    protected WorldReader reader;

    /** Gives the reader under test. The mesh closes what it {@linkplain LiveMesh#own owns}. */
    protected abstract WorldReader open(LiveMesh mesh, StoreService storeService) throws Exception;

    @BeforeAll
    void startMesh() throws Exception {
        mesh = new LiveMesh(3);
        reader = open(mesh, mesh.start());
    }

    @AfterAll
    void stopMesh() throws Exception {
        mesh.close();
    }

    @Test
    void aReadShowsEverySaveThatWasInTheLogWhenItBegan() {
        RawWorker worker = mesh.worker("w1");
        worker.send("fresh", Entities.create(Entities.in("fresh", STATE)));
        for (int round = 1; round <= 10; round++) {
            Entity entity = Entities.in("fresh", new byte[] {(byte) round});
            worker.send("fresh", Entities.save(1, entity));
            worker.flush();
            StoredEntity found = round % 2 == 0
                    ? reader.get("fresh").orElseThrow()
                    : reader.inContainers(List.of("fresh")).get(0);
            assertThat(found.record().getEntity()).isEqualTo(entity);
            assertThat(found.record().getVersion()).isEqualTo(round + 1);
            assertThat(found.record().getSavedBy()).isEqualTo("w1");
        }
        assertThat(reader.stale().get("fresh").orElseThrow().record().getVersion())
                .isEqualTo(11);
    }

    @Test
    void aFencedHolderReadsAsNobody() {
        RawWorker worker = mesh.worker("w2");
        worker.send("held", Entities.create(Entities.in("held", STATE)));
        worker.flush();
        assertThat(reader.get("held").orElseThrow().record().getHolder()).isEqualTo(worker.incarnation());

        mesh.requester().fence(worker.incarnation());

        assertThat(reader.get("held").orElseThrow().record().getHolder()).isZero();
        assertThat(reader.inContainers(List.of("held")).get(0).record().getHolder())
                .isZero();
    }

    @Test
    void containersLeaveOutCargoAndScopesCountIt() {
        long before = reader.count();
        mesh.store(Map.of(
                "ship", Entities.at(new Location("sea", "harbour", "", ""), STATE),
                "buoy", Entities.at(new Location("sea", "harbour2", "", ""), STATE),
                "truck", Entities.at(new Location("sea", "harbour", "", "ship"), STATE),
                "box", Entities.at(new Location("sea", "", "", "truck"), STATE),
                "ghost", Entities.at(new Location("dream", "harbour", "", ""), STATE)));

        assertThat(keys(reader.inContainers(List.of("harbour", "harbour", "empty"))))
                .containsOnlyOnce("ship", "ghost")
                .hasSize(2);
        assertThat(keys(reader.carriedBy(List.of("ship")))).containsExactly("truck");
        assertThat(keys(reader.carriedBy(List.of("ship", "truck")))).containsExactlyInAnyOrder("truck", "box");
        assertThat(reader.inContainers(List.of())).isEmpty();
        assertThat(reader.count("sea", "")).isEqualTo(4);
        assertThat(reader.count("sea", "harbour")).isEqualTo(1);
        assertThat(reader.count("nowhere", "")).isZero();
        assertThat(reader.count()).isEqualTo(before + 5);
    }

    @Test
    void theEmptyIdNamesTheRecordsInNoContainer() {
        mesh.store(Map.of(
                "adrift", Entities.at(new Location("void", "", "", ""), STATE),
                "aboard", Entities.at(new Location("void", "", "", "adrift"), STATE)));

        assertThat(keys(reader.inContainers(List.of("")))).contains("adrift").doesNotContain("aboard");
        assertThat(reader.carriedBy(List.of(""))).isEmpty();
    }

    @Test
    void aMovedRecordIsInOnePlaceAndADeletedOneInNone() {
        mesh.store(Map.of("rover", Entities.at(new Location("mars", "crater", "", ""), STATE)));
        mesh.store(Map.of("rover", Entities.at(new Location("moon", "mare", "", ""), STATE)));
        assertThat(reader.inContainers(List.of("crater"))).isEmpty();
        assertThat(keys(reader.inContainers(List.of("mare")))).containsExactly("rover");
        assertThat(reader.count("mars", "")).isZero();

        mesh.requester().ask("rover", Entities.edit(null)).join();

        assertThat(reader.get("rover")).isEmpty();
        assertThat(reader.inContainers(List.of("mare"))).isEmpty();
        assertThat(reader.count("moon", "")).isZero();
        assertThat(scan(Filter.ALL.withKeyPrefix("rover"), 10)).isEmpty();
    }

    @Test
    void aScanPagesInKeyOrderThroughWhatMatches() {
        Map<String, Entity> world = new TreeMap<>(Ledger.KEY_ORDER);
        List<String> stems = List.of("scan/a", "scan/Z", "scan/%_", "scan/\u00e9", "scan/\uFB01", "scan/\uD83D\uDE80");
        for (int i = 0; i < 300; i++) {
            Location at = new Location("s" + i % 2, i % 7 == 0 ? "" : "room" + i % 3, "", i % 7 == 0 ? "cart" : "");
            Entity entity = Entities.at(at, STATE);
            entity.setTypeName(i % 5 == 0 ? "door" : "crate");
            entity.setOwned(i % 11 == 0);
            world.put(stems.get(i % stems.size()) + i, entity);
        }
        mesh.store(world);

        Filter all = Filter.ALL.withKeyPrefix("scan/");
        for (Filter filter : List.of(
                all,
                Filter.ALL.inScope("s1"),
                Filter.ALL.inContainer("room2"),
                Filter.ALL.carriedBy("cart").inScope("s0"),
                all.ofType("door"),
                all.withOwned(true),
                Filter.ALL.withKeyPrefix("scan/%"))) {
            List<String> expected = world.keySet().stream()
                    .filter(key -> filter.matches(key, world.get(key)))
                    .toList();
            assertThat(expected).isNotEmpty();
            assertThat(scan(filter, 17)).as("%s", filter).isEqualTo(expected);
            assertThat(scan(filter, WorldReader.MAX_PAGE)).as("%s", filter).isEqualTo(expected);
        }
    }

    @Test
    void aStateAtTheSizeLimitIsReadWhole() {
        byte[] state = new byte[Limits.DEFAULT_MAX_STATE_BYTES];
        new Random(1).nextBytes(state);
        mesh.store(Map.of("largest", Entities.in("large", state)));

        assertThat(reader.get("largest").orElseThrow().record().getEntity().getState())
                .isEqualTo(ByteBuffer.wrap(state));
    }

    @Test
    void aKeyThatCannotBeStoredIsNotThere() {
        assertThat(reader.get("a\0b")).isEmpty();
        assertThat(reader.inContainers(List.of("a\0b", ""))).isEmpty();
        assertThatThrownBy(() -> reader.scan(Filter.ALL, "", 0)).isInstanceOf(IllegalArgumentException.class);
    }

    private List<String> scan(Filter filter, int limit) {
        List<String> keys = new ArrayList<>();
        String after = "";
        do {
            ScanPage page = reader.scan(filter, after, limit);
            assertThat(page.entities()).hasSizeLessThanOrEqualTo(limit);
            keys.addAll(keys(page.entities()));
            after = page.next();
        } while (!after.isEmpty());
        return keys;
    }

    private static List<String> keys(List<StoredEntity> entities) {
        return entities.stream().map(StoredEntity::key).toList();
    }
}
