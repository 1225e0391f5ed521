package dev.meshkeep.it.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.lab.conformance.Scenario;
import dev.meshkeep.lab.conformance.Stage;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.Sdk;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.server.data.DataFolder;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every SDK in {@code sdks/drivers.properties}. {@code -Dsdk=PATTERN} tries only some. */
class ConformanceTest {
    private static final Rig RIG = new Rig();

    @RegisterExtension
    static final RealMesh MESH = RealMesh.embedded()
            .with("world", () -> RIG.write("world.yaml", Stage.WORLD).toString());

    private static Stage stage;

    @BeforeAll
    static void start() {
        sdks().forEach(Sdk::build);
        stage = new Stage(
                RIG,
                new DataFolder(MESH.dataFolder()).clientProperties(),
                new ServiceClient(MESH.url(), MESH.adminToken()),
                Rig.PATIENCE);
    }

    @AfterAll
    static void stop() {
        try (RIG) {
            if (stage != null) stage.close();
        }
    }

    static Stream<Sdk> sdks() {
        return Sdk.all().stream().filter(sdk -> sdk.name().matches(System.getProperty("sdk", ".*")));
    }

    @ParameterizedTest
    @MethodSource("sdks")
    void passesItsScenarios(Sdk sdk) {
        assertThat(stage.run(() -> sdk.command(sdk.driver()), Scenario.chosen(sdk.isBasic())))
                .isNotEmpty()
                .allSatisfy((scenario, failure) ->
                        assertThat(failure).as("%s", scenario).isEmpty());
    }
}
