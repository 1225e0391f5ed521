package dev.meshkeep.it.upgrade;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.embedded.ChildJvm;
import dev.meshkeep.embedded.Loopback;
import dev.meshkeep.embedded.PostgresServer;
import dev.meshkeep.it.upgrade.OldGame.Item;
import dev.meshkeep.it.upgrade.OldGame.Player;
import dev.meshkeep.it.upgrade.OldGame.Rank;
import dev.meshkeep.it.upgrade.OldGame.Thing;
import dev.meshkeep.ops.Main;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.wire.Wire;
import dev.meshkeep.space.Pose;
import dev.meshkeep.testkit.LocalMesh;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Worker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Writes what {@link UpgradeTest} opens. {@code ops/write-upgrade-fixture} runs it on a release's own classes. Each folder
 * gets an {@code expected.txt}, with a line for each entity as the game last had it.
 */
final class FixtureWriter {
    private static final String UNJUDGED = "saved, and never judged";

    private final Path folder;
    private final String database;
    private final String cacheStore;
    private final int kafkaPort = Loopback.freePort();
    private final List<String> away = new ArrayList<>();

    private FixtureWriter(Path folder, String database, String cacheStore) throws IOException {
        this.folder = Files.createDirectories(folder);
        this.database = database;
        this.cacheStore = cacheStore;
        Files.writeString(folder.resolve("world.yaml"), OldGame.WORLD);
    }

    public static void main(String[] arguments) throws Exception {
        Path root = Path.of(arguments[0]);
        new FixtureWriter(root.resolve("local"), "", "").writeLocal();
        try (PostgresServer postgres = PostgresServer.start(Map.of())) {
            new FixtureWriter(root.resolve("stopped"), postgres.createDatabase(), "files").writeStopped();
            new FixtureWriter(root.resolve("killed"), postgres.createDatabase(), "postgres").writeKilled();
        }
    }

    private void writeLocal() throws IOException {
        try (LocalMesh local =
                        LocalMesh.builder().world(folder.resolve("world.yaml")).inFolder(folder.resolve("saves"));
                OldGame game = new OldGame(local.worker())) {
            play(game);
            expect(game);
        }
    }

    private void writeStopped() throws Exception {
        try (ChildJvm service = start()) {
            try (OldGame game = join()) {
                play(game);
                expect(game);
            }
            meshkeep("snapshot");
            meshkeep("count");
            service.stop();
        }
        dump();
    }

    /** The worker is never heard to leave, RocksDB and PostgreSQL are behind, and the last requests have no verdict. One is behind an open transaction. */
    private void writeKilled() throws Exception {
        OldGame game;
        Thing crate;
        try (ChildJvm service = start()) {
            game = join();
            crate = play(game);
            meshkeep("count");
            dump();
            service.stop();
        }
        try (ChildJvm service = start()) {
            crate.gold = 777;
            game.result(game.mesh.saveNow(crate, "after the dump"));
            service.kill();
        }
        try (ChildJvm broker = start(
                "--roles=orchestrator",
                "--reads=rocksdb",
                "--token=" + Files.readString(data().resolve("token")).strip())) {
            Player zoe = (Player) game.here.get("player:zo\u00eb");
            game.mesh.together("trade:43", List.of(zoe, crate), trade -> {
                zoe.gold += 77;
                crate.gold -= 77;
            });
            Producer<byte[], byte[]> abandoned = leaveTransactionOpen();
            crate.label = UNJUDGED;
            game.mesh.dirty(crate);
            game.until("the request in the log", this::hasUnjudgedRequest);
            expect(game);
            broker.kill();
            abandoned.close(Duration.ZERO);
        }
        game.mesh.shutdown(Duration.ZERO);
    }

    /** As a worker of the first release did when it died. Had it committed, Bob would be gone. */
    private Producer<byte[], byte[]> leaveTransactionOpen() throws Exception {
        MeshConfig config = MeshConfig.load(data().resolve("client.properties"));
        Producer<byte[], byte[]> producer = config.producer(
                Map.of("transactional.id", "meshkeep-worker-0000000000000007", "transaction.timeout.ms", 10_000));
        producer.initTransactions();
        producer.beginTransaction();
        byte[] delete = Wire.singleObject()
                .checkpoints()
                .encode(new Request(7L, 1L, false, true, Edit.newBuilder().build()));
        for (int partition = 0; partition < 2; partition++)
            producer.send(new ProducerRecord<>(
                            config.topics().checkpoints(), partition, "player:bob".getBytes(UTF_8), delete))
                    .get();
        return producer;
    }

    /** Returns a crate that is still here. */
    private Thing play(OldGame game) {
        Worker mesh = game.mesh;
        List<Object> made = new ArrayList<>();
        game.result(mesh.container("market").orElseThrow().seedOnce("stalls", seeder -> {
            for (int i = 0; i < 20; i++) made.add(seeder.spawn(OldGame.CRATE, thing("stall " + i, i)));
        }));
        Thing ship = mesh.spawn(OldGame.SHIP, thing("a long name ".repeat(30), 5), Place.in("harbour"));
        Thing cargo = mesh.spawn(OldGame.CRATE, thing("cargo", 1500), Place.aboard(ship));
        Thing stowed = mesh.spawn(OldGame.SHIP, thing("stowed", 6), Place.in("harbour"));
        Thing sunk = game.result(mesh.claim(OldGame.CRATE, "sunk", () -> thing("sunk", 9), Place.in("harbour")));
        Player zoe = game.result(mesh.claim(OldGame.PLAYER, "player:zo\u00eb", Player::new));
        Player bob = game.result(mesh.claim(OldGame.PLAYER, "player:bob", Player::new));
        zoe.rank = Rank.BANNED;
        zoe.title = "\u5263\u58eb \uD83D\uDDE1";
        zoe.bag.addAll(List.of(new Item("sword", 1, Rank.ADMIN), new Item("arrow", 40, Rank.GUEST)));
        zoe.skills.putAll(Map.of("archery", 0.75f, "cooking", -1.5f));
        zoe.guild = Optional.of(new UUID(1, 2));
        zoe.gold = 1L << 40;
        game.result(mesh.saveAll());
        game.result(mesh.together("trade:42", List.of(zoe, bob, cargo), trade -> {
            bob.bag.add(zoe.bag.remove(1));
            bob.gold += 500;
            cargo.gold -= 500;
        }));
        for (int step = 1; step <= 3; step++) {
            ship.pose = Pose.at(step * 4, 0, 7);
            mesh.dirtyPose(ship);
            game.result(mesh.flush());
        }
        away.addAll(List.of(game.describe(stowed), game.describe(bob)));
        game.result(mesh.stow(stowed));
        game.result(mesh.release(bob));
        game.result(mesh.destroy(sunk));
        game.result(mesh.cache().put(OldGame.CACHED_KEY, OldGame.CACHED));
        made.addAll(List.of(ship, cargo, zoe));
        made.forEach(entity -> game.here.put(mesh.keyOf(entity), entity));
        return cargo;
    }

    private static Thing thing(String label, int gold) {
        Thing thing = new Thing();
        thing.label = label;
        thing.gold = gold;
        thing.lock = List.of(Rank.GUEST, Rank.ADMIN, Rank.BANNED).get(gold % 3);
        thing.pose = Pose.at(1, 0, gold % 20);
        return thing;
    }

    private void expect(OldGame game) throws IOException {
        Files.write(
                folder.resolve("expected.txt"),
                Stream.concat(away.stream(), game.here.values().stream().map(game::describe))
                        .sorted()
                        .toList());
    }

    private boolean hasUnjudgedRequest() {
        try (Stream<Path> files = Files.walk(data().resolve("kafka"))) {
            for (Path file : files.filter(one -> one.toString().matches(".*-checkpoints-\\d+/\\d+\\.log"))
                    .toList()) {
                if (Files.readString(file, ISO_8859_1).contains(UNJUDGED)) return true;
            }
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private ChildJvm start(String... more) throws IOException {
        Path settings = Files.write(
                folder.resolveSibling("settings"),
                List.of(
                        "port=0",
                        "kafka-port=" + kafkaPort,
                        "world=" + folder.resolve("world.yaml"),
                        "database=" + database,
                        "reads=postgres",
                        "cache.store=" + cacheStore,
                        "history-window=3650d",
                        "worker-timeout=1m"));
        List<String> arguments = new ArrayList<>(List.of("start", "--data=" + data(), "--config=" + settings));
        arguments.addAll(List.of(more));
        return ChildJvm.start(ChildJvm.command(List.of(), Main.class, arguments.toArray(String[]::new))
                .inheritIO());
    }

    private OldGame join() throws InterruptedException {
        while (Files.notExists(data().resolve("url"))) Thread.sleep(100);
        return new OldGame(Worker.builder(data().resolve("client.properties")));
    }

    /** With reads from PostgreSQL, a count also waits until that has caught up. */
    private void meshkeep(String command) throws Exception {
        run(ChildJvm.command(List.of(), Main.class, command, "--data=" + data()));
    }

    private void dump() throws Exception {
        run(new ProcessBuilder(
                "pg_dump",
                "--inserts",
                "--no-owner",
                "--file=" + folder.resolve("database.sql"),
                database.replace("jdbc:", "")));
    }

    private static void run(ProcessBuilder command) throws Exception {
        if (command.inheritIO().start().waitFor() != 0)
            throw new IOException(command.command().get(0) + " failed");
    }

    private Path data() {
        return folder.resolve("data");
    }
}
