package dev.meshkeep.it.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.meshkeep.it.Infrastructure;
import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Persist;
import dev.meshkeep.worker.Worker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A backup is restored into a new mesh, which only a refactored build has ever joined. */
class SchemasTravelTest {
    private static final String DATABASE = Infrastructure.database();

    @RegisterExtension
    static final RealMesh MESH = Infrastructure.mesh().with("database", DATABASE);

    enum Rank {
        GUEST,
        ADMIN,
        BANNED
    }

    enum NewRank {
        GUEST,
        HELPER,
        ADMIN,
        BANNED
    }

    static final class Player {
        @Persist
        Rank rank = Rank.BANNED;
    }

    static final class Hero {
        @Persist
        NewRank rank = NewRank.GUEST;
    }

    @Test
    void everyKindOfBackupHasTheSchemasOfItsRecords(@TempDir Path temp) {
        login(MESH, Player::new);
        Operator operator = new Operator(MESH);
        operator.text("export", temp.resolve("world.avro"));
        operator.text("export", temp.resolve("world.jsonl"));
        String name = MESH.config().topics().mesh();
        await().atMost(Operator.PATIENCE)
                .ignoreExceptions()
                .until(() -> !Operator.query(
                                DATABASE, "select 1 from \"%s\".state_schema, \"%s\".entity".formatted(name, name))
                        .isEmpty());

        for (Object source : List.of(temp.resolve("world.avro"), temp.resolve("world.jsonl"), DATABASE)) {
            try (RealMesh fresh = Infrastructure.mesh().with("partitions", "1").start()) {
                new Operator(fresh).text("import", source, "--mesh", name);

                assertThat(new Operator(fresh).field("p", "Player.rank").asText())
                        .as("from %s", source)
                        .isEqualTo("BANNED");
                assertThat(login(fresh, Hero::new).rank).as("from %s", source).isEqualTo(NewRank.BANNED);
            }
        }
    }

    private static <T> T login(RealMesh mesh, Supplier<T> factory) {
        EntityType<T> type =
                EntityType.<T>byKey("player", factory).annotatedFields().build();
        try (Worker worker = Worker.builder(mesh.config()).id("w").types(type).join(Operator.PATIENCE)) {
            Pending<T> claim = worker.claim(type, "p", factory);
            await().pollInSameThread()
                    .pollInterval(Duration.ofMillis(5))
                    .atMost(Operator.PATIENCE)
                    .until(() -> {
                        worker.poll(Duration.ofMillis(5));
                        return claim.isDone();
                    });
            return claim.result();
        }
    }
}
