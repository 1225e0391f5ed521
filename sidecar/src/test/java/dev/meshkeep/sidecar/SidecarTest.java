package dev.meshkeep.sidecar;

import static dev.meshkeep.sidecar.Sample.WAGON;
import static dev.meshkeep.sidecar.Sample.gold;
import static dev.meshkeep.sidecar.Sample.hello;
import static dev.meshkeep.sidecar.Sample.login;
import static dev.meshkeep.sidecar.Sample.numberIn;
import static dev.meshkeep.sidecar.Sample.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.sidecar.protocol.Arrived;
import dev.meshkeep.sidecar.protocol.CacheGet;
import dev.meshkeep.sidecar.protocol.CacheGetOrCompute;
import dev.meshkeep.sidecar.protocol.CachePut;
import dev.meshkeep.sidecar.protocol.Closing;
import dev.meshkeep.sidecar.protocol.ClosingCause;
import dev.meshkeep.sidecar.protocol.Compute;
import dev.meshkeep.sidecar.protocol.Computed;
import dev.meshkeep.sidecar.protocol.Draining;
import dev.meshkeep.sidecar.protocol.Edit;
import dev.meshkeep.sidecar.protocol.EditOutcome;
import dev.meshkeep.sidecar.protocol.Edited;
import dev.meshkeep.sidecar.protocol.FieldEdit;
import dev.meshkeep.sidecar.protocol.Hello;
import dev.meshkeep.sidecar.protocol.Leave;
import dev.meshkeep.sidecar.protocol.Peek;
import dev.meshkeep.sidecar.protocol.SaveNow;
import dev.meshkeep.sidecar.protocol.Stopped;
import dev.meshkeep.sidecar.protocol.Stored;
import dev.meshkeep.sidecar.protocol.Update;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class SidecarTest {
    @RegisterExtension
    static final RealMesh MESH = RealMesh.embedded();

    @TempDir
    Path home;

    private SidecarSettings settings(String address) {
        return SidecarSettings.at(address, Map.of("HOME", home.toString()));
    }

    private Sidecar serve(SidecarSettings settings) {
        return Sidecar.listen(settings).serve(MESH.config());
    }

    private static long goldAtLogin(SocketGame game, String key) {
        game.call(login(key));
        return numberIn(game.take(Arrived.class).getValues());
    }

    @Test
    void itsSocketIsPrivateTakenOnceAndFreeAgainAfterACrash() throws IOException {
        Path socket = home.resolve(".meshkeep/sidecar.sock");
        try (Sidecar first = Sidecar.listen(settings(""))) {
            assertThat(first.address()).isEqualTo(socket.toString());
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(socket)))
                    .isEqualTo("rw-------");
            assertThatThrownBy(() -> Sidecar.listen(settings(""))).hasMessageContaining("another sidecar runs there");
        }
        try (ServerSocketChannel other = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            other.bind(UnixDomainSocketAddress.of(socket));
            assertThatThrownBy(() -> Sidecar.listen(settings(""))).hasMessageContaining("another program listens");
        }
        assertThat(socket).exists();
        Sidecar.listen(settings("")).close();

        Path notes = Files.writeString(home.resolve("notes"), "keep");
        assertThatThrownBy(() -> Sidecar.listen(settings(notes.toString()))).hasMessageContaining("no socket");
        assertThat(notes).hasContent("keep");
        assertThatThrownBy(() -> Sidecar.listen(settings("127.0.0.1:7081"))).hasMessageContaining("tcp:127.0.0.1:PORT");
        assertThatThrownBy(() -> Sidecar.listen(settings("tcp:0.0.0.0:0"))).hasMessageContaining("no loopback address");
    }

    @Test
    void aStrangerAnotherVersionAndABadHelloAreToldWhy() throws IOException {
        try (Sidecar sidecar = serve(settings("tcp:127.0.0.1:0"))) {
            Path tokenFile = home.resolve(".meshkeep/sidecar.token");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(tokenFile)))
                    .isEqualTo("rw-------");
            String token = Files.readString(tokenFile).strip();
            Hello hello = hello("tcp");
            for (String wrong : List.of("", token.substring(1), token + "0")) {
                hello.setToken(wrong);
                try (SocketGame stranger = SocketGame.greeting(sidecar.address(), hello)) {
                    assertThat(stranger.closing().getCause()).isEqualTo(ClosingCause.WRONG_TOKEN);
                }
            }
            try (SocketGame later = new SocketGame(sidecar.address())) {
                later.write(HexFormat.of().parseHex("4d4b534302000000"));
                assertThat(later.closing().getWhy()).contains("version 2", "version 1");
            }
            hello.setToken(token);
            hello.getTypes().get(WAGON).setName("purse");
            try (SocketGame confused = SocketGame.greeting(sidecar.address(), hello)) {
                assertThat(confused.closing())
                        .isEqualTo(new Closing(ClosingCause.INVALID, "two types are named purse", List.of()));
            }
        }
    }

    @Test
    void aGameThatSendsGarbageHangsOrTakesTooMuchHarmsNoOther() throws IOException {
        Hello impatient = hello("hanging");
        impatient.setStallTimeoutMs(300);
        Hello patient = hello("good");
        patient.setStallTimeoutMs(300_000);
        try (Sidecar sidecar = serve(settings("").withLimits(8, 1 << 20, 24 << 20));
                SocketGame good = SocketGame.joined(sidecar.address(), patient)) {
            try (SocketGame bad = SocketGame.joined(sidecar.address(), hello("garbage"))) {
                bad.send(new Update(bad.claim("hero:spared"), gold(7)));
                bad.write(new byte[] {3, 0, 0, 0, 0, 126, 0});
                assertThat(bad.closing().getCause()).isEqualTo(ClosingCause.PROTOCOL);
            }
            assertThat(goldAtLogin(good, "hero:spared")).isEqualTo(7);

            try (SocketGame hanging = SocketGame.joined(sidecar.address(), impatient)) {
                assertThat(hanging.closing().getCause()).isEqualTo(ClosingCause.STALLED);
            }
            try (SocketGame greedy = SocketGame.joined(sidecar.address(), hello("greedy"))) {
                greedy.write(new byte[] {0, 0, 0, 2});
                assertThat(greedy.closing().getWhy()).contains("need over 24 MiB");
            }
            good.call(new CachePut("large", ByteBuffer.allocate(1 << 20)));
            try (SocketGame deaf = SocketGame.joined(sidecar.address(), hello("deaf"))) {
                deaf.claim("hero:freed");
                for (int i = 0; i < 40; i++) deaf.begin(new CacheGet("large"));
                assertThatThrownBy(() -> await().atMost(Duration.ofMinutes(1))
                                .pollInSameThread()
                                .until(() -> {
                                    deaf.begin(new CacheGet("large"));
                                    return false;
                                }))
                        .isInstanceOf(UncheckedIOException.class);
            }
            assertThat(goldAtLogin(good, "hero:freed")).isZero();
        }
    }

    @Test
    void anOperatorsEditMeetsTheGamesNewestValue() throws Exception {
        try (Sidecar sidecar = serve(settings(""));
                SocketGame game = SocketGame.joined(sidecar.address(), hello("edited"))) {
            long ada = game.claim("hero:edited");
            game.call(new SaveNow(ada, gold(10), ""));
            HttpRequest request = HttpRequest.newBuilder(MESH.url().resolve("/api/tools/edit"))
                    .header("Authorization", "Bearer " + MESH.adminToken())
                    .POST(HttpRequest.BodyPublishers.ofString("{\"key\":\"hero:edited\",\"add\":{\"gold\":500}}"))
                    .build();
            var answer = HttpClient.newHttpClient().sendAsync(request, HttpResponse.BodyHandlers.ofString());

            game.send(new Edited(game.take(Edit.class).getId(), EditOutcome.DIFFERS, gold(11), ""));
            Edit second = game.take(Edit.class);
            assertThat(second.getFields())
                    .containsExactly(
                            new FieldEdit(0, values(11).get(0), values(511).get(0)));
            game.send(new Edited(second.getId(), EditOutcome.APPLIED, gold(11), ""));

            assertThat(answer.get().statusCode()).isEqualTo(200);
            assertThat(((Stored) game.call(new Peek("hero:edited")))
                            .getEntries()
                            .get(0)
                            .getValue())
                    .isEqualTo(values(511).get(0));
            assertThat(game.waiting(Arrived.class)).isEmpty();

            long computing = game.begin(new CacheGetOrCompute("terrain"));
            game.send(
                    new Computed(game.take(Compute.class).getCall(), values(42).get(0), null));
            assertThat(game.resultOf(computing)).isEqualTo(values(42).get(0));
        }
    }

    @Test
    void aSidecarThatIsToldToStopDrainsItsGames() throws Exception {
        try (Sidecar sidecar = serve(settings(""));
                SocketGame game = SocketGame.joined(sidecar.address(), hello("drained"))) {
            long ada = game.claim("hero:drained");
            CompletableFuture<Void> stopped = CompletableFuture.runAsync(() -> sidecar.drain(Duration.ofMinutes(5)));
            game.take(Draining.class);
            game.take(Stopped.class);
            game.send(new Update(ada, gold(3)));
            game.send(new Leave(60_000, null));

            assertThat(game.closing()).isEqualTo(new Closing(ClosingCause.LEFT, "drained has left", List.of()));
            stopped.get(1, TimeUnit.MINUTES);
        }
    }
}
