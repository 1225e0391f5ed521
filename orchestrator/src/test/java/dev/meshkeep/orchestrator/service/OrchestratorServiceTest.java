package dev.meshkeep.orchestrator.service;

import static dev.meshkeep.orchestrator.service.Stage.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.checkpoint.service.StoreService;
import dev.meshkeep.embedded.ChildJvm;
import dev.meshkeep.orchestrator.mesh.Puppet;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.schemas.event.MemberState;
import dev.meshkeep.schemas.event.Motion;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OrchestratorServiceTest {
    private final Stage stage = new Stage();

    @TempDir
    Path folder;

    @AfterEach
    void close() throws Exception {
        stage.close();
    }

    /** An orchestrator in a process of its own: the arguments are its name and the mesh's settings. */
    public static final class Child {
        public static void main(String[] args) throws InterruptedException {
            Stage.start(MeshConfig.load(Path.of(args[1])), args[0]);
            Thread.currentThread().join();
        }
    }

    private ChildJvm child(String instance) throws IOException {
        Properties properties = new Properties();
        properties.putAll(stage.config.settings());
        Path file = folder.resolve("client.properties");
        try (var out = Files.newBufferedWriter(file)) {
            properties.store(out, null);
        }
        return stage.own(ChildJvm.start(
                ChildJvm.command(List.of("-XX:TieredStopAtLevel=1"), Child.class, instance, file.toString())));
    }

    @Test
    void aLeaderPausedInTheMiddleOfAFenceIsSucceededAndHarmlessWhenItWakes() throws Exception {
        Puppet w1 = stage.join("w1");
        Puppet w2 = stage.join("w2");
        ChildJvm first = child("first");
        until(() -> stage.owned(w1) == 3 && stage.owned(w2) == 3);
        OrchestratorService second = stage.orchestrator("second");
        assertThat(second.isLeading()).isFalse();

        // With no store yet, the fence cannot be acknowledged.
        w1.silent = true;
        until(() -> stage.state(w1) == MemberState.DYING);
        first.pause();
        until(second::isLeading);
        assertThat(stage.owned(w1)).isEqualTo(3);

        stage.storeService(folder.resolve("state"));
        until(() -> stage.owned(w2) == 6);
        assertThat(stage.state(w1)).isEqualTo(MemberState.DEAD);

        first.resume();
        Puppet w3 = stage.join("w3");
        until(() -> stage.owned(w3) == 3);
        assertThat(stage.leaders()).containsExactly("first", "second");

        second.close();
        until(() -> stage.leaders().size() == 3);
        Puppet w4 = stage.join("w4");
        until(() -> stage.owned(w4) == 2);
        assertThat(stage.log)
                .filteredOn(body -> body instanceof Member member && member.getState() != MemberState.ACTIVE)
                .hasSize(2);
    }

    @Test
    void aLeaderKilledInTheMiddleOfAFenceIsSucceededAndNobodyElseLosesAnything() throws Exception {
        Puppet w1 = stage.join("w1");
        Puppet w2 = stage.join("w2");
        ChildJvm first = child("first");
        until(() -> stage.owned(w1) == 3 && stage.owned(w2) == 3);
        OrchestratorService second = stage.orchestrator("second");
        w1.silent = true;
        until(() -> stage.state(w1) == MemberState.DYING);
        int before = stage.log.size();

        first.kill();
        stage.storeService(folder.resolve("state"));
        until(() -> second.isLeading() && stage.owned(w2) == 6);
        assertThat(stage.state(w1)).isEqualTo(MemberState.DEAD);
        assertThat(stage.state(w2)).isEqualTo(MemberState.ACTIVE);
        assertThat(stage.log.stream()
                        .skip(before)
                        .filter(Lease.class::isInstance)
                        .map(lease -> ((Lease) lease).getFrom()))
                .containsExactly("w1", "w1", "w1");
    }

    @Test
    void aKilledOrchestratorReturnsToTheSameLeases() throws Exception {
        Puppet w1 = stage.join("w1");
        ChildJvm killed = child("only");
        until(() -> stage.owned(w1) == 6);
        killed.kill();
        long leases = stage.log.stream().filter(Lease.class::isInstance).count();
        OrchestratorService again = stage.orchestrator("only");
        until(() -> again.read(orchestrator -> orchestrator.view(scope -> true, System.nanoTime()))
                        .workers()
                        .get(0)
                        .utilization()
                != null);
        assertThat(again.isLeading()).isTrue();
        assertThat(stage.state(w1)).isEqualTo(MemberState.ACTIVE);
        assertThat(stage.log).filteredOn(Lease.class::isInstance).hasSize((int) leases);
    }

    @Test
    void aStandbyTakesAClearWhichFencesTheWorkersAndEmptiesTheStore() {
        stage.orchestrator("leader");
        OrchestratorService standby = stage.orchestrator("standby");
        StoreService storeService = stage.storeService(folder);
        Puppet w1 = stage.join("w1");
        Entity crate = Entity.newBuilder()
                .setLocation(new Location("", "c0", "", ""))
                .setMotion(Motion.newBuilder().build())
                .setState(ByteBuffer.allocate(0))
                .build();
        assertThat(storeService
                        .requester()
                        .edit(IntStream.range(0, 50)
                                .mapToObj(i -> Map.entry(
                                        "crate-" + i,
                                        Edit.newBuilder().setEntity(crate).build()))
                                .toList())
                        .join())
                .isEmpty();
        until(() -> stage.owned(w1) == 6);

        assertThat(standby.clear("tester", Stage.PATIENCE)).isEqualTo(50);
        assertThat(storeService.reader().count()).isZero();
        until(() -> stage.state(w1) == MemberState.DEAD);
        assertThat(standby.events())
                .extracting(MeshEvent::text)
                .contains("tester asked to clear the world", "6 containers went to w1");
    }
}
