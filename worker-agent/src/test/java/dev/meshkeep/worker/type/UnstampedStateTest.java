package dev.meshkeep.worker.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.meshkeep.schemas.event.Lifetime;
import dev.meshkeep.schemas.event.PublishedSchema;
import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.schemas.event.ShapeKind;
import dev.meshkeep.state.Codec;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.Shapes;
import dev.meshkeep.state.StateBlob;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** States without a stamp: those of the first release, of Nebula, and of any other outside writer. */
class UnstampedStateTest {
    private static final byte[] BANNED = StateBlob.of(Map.of("Player.rank", Codecs.INT.encode(1)));

    private final SchemaCatalog catalog = new SchemaCatalog();

    private static StateCodec build(String entry, String... constants) {
        Codec<Object> rank = Shapes.codecOf(new Shape(ShapeKind.ENUM, List.of(constants), List.of()));
        Accessor<Object> only =
                new Accessor<>(entity -> ((Object[]) entity)[0], (entity, value) -> ((Object[]) entity)[0] = value);
        return new StateCodec(
                List.of("player"),
                Lifetime.BY_KEY,
                List.of(Entry.field(entry, true, rank, only)),
                Evolution.NONE,
                List.of(),
                null);
    }

    private Object load(StateCodec build) {
        Object[] player = new Object[1];
        build.read(BANNED, "player", catalog, player);
        return player[0];
    }

    @Test
    void itIsReadAsTheBuildDeclaresIt() {
        assertThat(load(build("Player.rank", "GUEST", "BANNED"))).isEqualTo("BANNED");
    }

    @Test
    void itFollowsARefactoringInAWorldThatKnowsItsBaseline() {
        catalog.apply(build("Player.rank", "GUEST", "BANNED").schema().info());

        assertThat(load(build("Hero.rank", "GUEST", "ADMIN", "BANNED"))).isEqualTo("BANNED");
    }

    @Test
    void itIsRefusedWhereTwoBuildsWouldReadItDifferently() {
        catalog.apply(new PublishedSchema(
                build("Player.rank", "GUEST", "BANNED").schema().info(), true));

        assertThat(load(build("Player.rank", "GUEST", "BANNED", "ADMIN"))).isEqualTo("BANNED");
        assertThatThrownBy(() -> load(build("Player.rank", "GUEST", "ADMIN", "BANNED")))
                .hasMessageContaining("read it differently");
    }

    @Test
    void aStampTakesSixteenBytesAndKeepsTheBlobAtVersionOne() {
        StateBlob.Builder blob = new StateBlob.Builder();
        build("Player.rank", "GUEST", "BANNED").write(new Object[] {"BANNED"}, Map.of(), blob);

        byte[] stamped = blob.build();

        assertThat(stamped).hasSize(BANNED.length + 16).startsWith(1);
        assertThat(StateBlob.parse(stamped).get("Player.rank")).isEqualTo(Codecs.INT.encode(1));
    }
}
