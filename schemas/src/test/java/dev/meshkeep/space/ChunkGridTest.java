package dev.meshkeep.space;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChunkGridTest {
    @ParameterizedTest
    @CsvSource({
        "'', 0, 0, -1, rt_2097151",
        "'', -1, 0, 0, rt_9223367638808264704",
        "'', -1, -1, -1, rt_9223372036854775807",
        "world/alpha, 0, 0, 0, rt_889697383440456149",
        "world/alpha, 4, 0, 5, rt_11230109715076235194"
    })
    void namesAChunkAndFindsItAgain(String scope, int x, int y, int z, String id) {
        ChunkCoord coord = new ChunkCoord(x, y, z);
        assertThat(ChunkIds.of(scope, coord)).isEqualTo(id);
        assertThat(ChunkIds.coordOf(scope, id, coord.part())).contains(coord);
        assertThat(ChunkIds.coordOf(scope, id, "").isPresent()).isEqualTo(scope.isEmpty());
        assertThat(ChunkIds.coordOf(scope, id, "c/9/9/9")).isEmpty();
    }

    @Test
    void placesNoRecordOfAStaticContainerOrCarrier() {
        assertThat(ChunkIds.coordOf("", "harbour", "")).isEmpty();
        assertThat(ChunkIds.coordOf("", "", "")).isEmpty();
        assertThat(ChunkIds.coordOf("", "rt_x", "c/9999999999/0/0")).isEmpty();
    }

    @Test
    void cellsRoundDown() {
        ChunkGrid grid = ChunkGrid.planar("", 64);
        assertThat(grid.coordOf(new Vec3(63.9f, 500, 64))).isEqualTo(new ChunkCoord(0, 0, 1));
        assertThat(grid.chunkAt(new Vec3(-0.1f, 0, 0)).centre()).isEqualTo(new Vec3(-32, 0, 32));
        assertThat(grid.around(Vec3.ZERO, 2)).hasSize(25).startsWith(grid.chunkAt(Vec3.ZERO));
    }

    @Test
    void refusesWhatIsInNoChunk() {
        assertThatThrownBy(() -> ChunkIds.of("", new ChunkCoord(1 << 20, 0, 0))).hasMessageContaining("1048576");
        assertThatThrownBy(() -> ChunkGrid.planar("", 64).chunkAt(new Vec3(Float.NaN, 0, 0)))
                .hasMessageContaining("NaN");
    }

    @Test
    void searchesNearAHint() {
        ChunkCoord flat = new ChunkCoord(5, 0, -3);
        assertThat(ChunkGrid.planar("s", 64).findNear(ChunkIds.of("s", flat), new ChunkCoord(7, 4, -2), 2))
                .contains(flat);

        ChunkCoord deep = new ChunkCoord(2, -3, 1);
        ChunkGrid grid = ChunkGrid.volumetric("s", 64);
        assertThat(grid.findNear(ChunkIds.of("s", deep), new ChunkCoord(0, 0, 0), 2))
                .isEmpty();
        assertThat(grid.findNear(ChunkIds.of("s", deep), new ChunkCoord(0, 0, 0), 3))
                .contains(deep);
    }

    @Test
    void composesARidersPoseWithItsCarriers() {
        Pose ship = new Pose(new Vec3(10, 0, 0), Quat.yaw(90));
        Vec3 crate = ship.times(Pose.at(0, 1, 2)).position();
        assertThat(crate.minus(new Vec3(12, 1, 0)).length()).isLessThan(1e-5);
    }
}
