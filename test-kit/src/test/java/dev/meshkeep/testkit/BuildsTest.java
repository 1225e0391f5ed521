package dev.meshkeep.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Persist;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Workers of different builds on one world. */
class BuildsTest {
    private static final Place HERE = Place.in("here");

    private final TestMesh mesh = Game.start(3, "here");

    @AfterEach
    void stop() {
        mesh.close();
    }

    private static EntityType.Builder<Piece> crate() {
        return EntityType.<Piece>inWorld("crate", Piece::new)
                .field("name", Codecs.STRING, piece -> piece.name, (piece, name) -> piece.name = name);
    }

    /** Replaces the only worker with one of another build. */
    private Game deploy(EntityType<?>... types) {
        Game game = mesh.addWorker("a", worker -> worker.types(types), Game::new);
        mesh.runUntilQuiet();
        return game;
    }

    private Worker deployUnheard(EntityType<?> type) {
        mesh.addWorker("a", worker -> worker.types(type), worker -> new WorkerListener() {});
        mesh.runUntilQuiet();
        return mesh.worker("a");
    }

    private void storeACrateWithFiveGems() {
        Game game = deploy(Piece.CRATE);
        game.spawn(Piece.CRATE, "x", HERE).gems = 5;
        mesh.await(game.mesh.saveAll());
    }

    @Test
    void aFieldSurvivesABuildThatDoesNotKnowIt() {
        storeACrateWithFiveGems();
        Game old = deploy(crate().build());
        old.the("x").name = "y";
        mesh.await(old.mesh.saveAll());

        assertThat(deploy(Piece.CRATE).the("y").gems).isEqualTo(5);
    }

    @Test
    void aRecordThatABuildCannotReadIsReportedAndLeftAsItIs() {
        storeACrateWithFiveGems();
        EntityType<Piece> misread = crate().field("gems", Codecs.STRING, piece -> "", (piece, gems) -> {})
                .version(2)
                .upgrade(1, old -> {})
                .build();

        assertThat(deploy(Piece.SHIP).heard)
                .containsExactly("unreadable: this build has no type 'crate' (id 0)", "ready here");
        assertThat(deploy(misread).heard).hasSize(2).first().asString().contains("field gems");
        assertThat(deploy(Piece.CRATE).the("x").gems).isEqualTo(5);
    }

    @Test
    void anUpgradeRunsOnceAndTheOlderBuildThenKeepsItsHandsOff() {
        storeACrateWithFiveGems();
        EntityType<Piece> second = crate().field(
                        "dust", Codecs.LONG, piece -> (long) piece.gems, (piece, dust) -> piece.gems = dust.intValue())
                .version(2)
                .upgrade(
                        1,
                        old -> old.rename("gems", "dust").convert("dust", Codecs.INT, Codecs.LONG, gems -> gems * 10L))
                .build();
        mesh.await(deploy(second).mesh.saveAll());

        assertThat(deploy(Piece.CRATE).heard).first().asString().contains("saved at version 2");
        assertThat(deploy(second).the("x").gems).isEqualTo(50);
    }

    @Test
    void aRenamedTypeRestoresItsOldRecordsWhateverItsId() {
        storeACrateWithFiveGems();
        EntityType<Piece> shifted = EntityType.<Piece>inWorld("barrel", () -> Piece.named("wrong"))
                .id(0)
                .build();
        EntityType<Piece> renamed = Piece.saved(EntityType.inWorld("box", Piece::new))
                .id(1)
                .formerly("crate")
                .build();

        assertThat(deploy(shifted, renamed).the("x").gems).isEqualTo(5);
    }

    enum Quality {
        PLAIN,
        RARE
    }

    record Item(String name, Quality quality) {}

    static class Box {
        @Persist
        int ammo = 20;
    }

    static final class Chest extends Box {
        @Persist("bag")
        final List<Item> items = new ArrayList<>();

        @Persist
        Map<String, Long> tallies = Map.of();

        float glow;
        int lock;
    }

    @Test
    void annotatedFieldsAndCustomStateComeBack() {
        EntityType<Chest> type = EntityType.<Chest>inWorld("chest", Chest::new)
                .annotatedFields()
                .customState(
                        "Lock",
                        (chest, out) -> out.writeUShort(chest.lock),
                        (chest, in) -> chest.lock = in.readUShort())
                .build();
        Worker first = deployUnheard(type);
        Chest chest = first.spawn(type, new Chest(), HERE);
        chest.ammo = 3;
        chest.items.add(new Item("sword", Quality.RARE));
        chest.tallies = Map.of("opened", 2L);
        chest.lock = 65_535;
        chest.glow = 1;
        String key = first.keyOf(chest);
        assertThat(first.preview(chest).entries()).containsOnlyKeys("Box.ammo", "bag", "Chest.tallies", "Lock#state");
        mesh.await(first.saveAll());

        Chest back = (Chest) deployUnheard(type).find(key).orElseThrow();
        assertThat(back).usingRecursiveComparison().ignoringFields("glow").isEqualTo(chest);
        assertThat(back.glow).isZero();
    }
}
