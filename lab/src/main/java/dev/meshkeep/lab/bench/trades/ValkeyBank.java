package dev.meshkeep.lab.bench.trades;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.meshkeep.embedded.Janitor;
import dev.meshkeep.embedded.Loopback;
import dev.meshkeep.embedded.Secrets;
import dev.meshkeep.lab.bench.load.Meter;
import dev.meshkeep.lab.bench.load.Usage;
import dev.meshkeep.lab.rig.Rig;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Valkey or Redis with {@code appendfsync always}. An account is a hash, and a transfer one call of a script. */
final class ValkeyBank implements Bank {
    /** It reads only so much from each connection between two fsyncs, so several pipelines beat a deep one. */
    private static final int CONNECTIONS = 8;

    private static final int PIPELINE = 128;
    private static final String TRANSFER =
            "redis.call('HINCRBY',KEYS[1],'balance','-1') redis.call('HINCRBY',KEYS[2],'balance','1') return 1";

    private final SplittableRandom random = new SplittableRandom(1);
    private final long[] balances = new long[ACCOUNTS];
    private final byte[][] keys = new byte[ACCOUNTS][];
    private final List<ValkeyConnection> connections = new ArrayList<>();
    private final long[] sentNanos = new long[CONNECTIONS];
    private final Process server;
    private final byte[] call;

    /** Valkey's server, or else Redis's, if either is on the PATH. */
    static Optional<Path> findProgram() {
        String[] folders = System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1);
        return Stream.of("valkey-server", "redis-server")
                .flatMap(name -> Arrays.stream(folders).map(folder -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst();
    }

    ValkeyBank(Rig rig, Path program) {
        int port = Loopback.freePort();
        String password = Secrets.generate();
        Path settings = rig.write("valkey.conf", """
                bind %s
                port %d
                requirepass %s
                appendonly yes
                appendfsync always
                auto-aof-rewrite-percentage 0
                save ""
                """.formatted(Loopback.HOST, port, password));
        try {
            server = Janitor.start(new ProcessBuilder(program.toString(), settings.toString())
                    .directory(rig.folder().toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(rig.folder().resolve("valkey.log").toFile()));
            rig.await(program + " to listen", () -> connects(port, password));
            while (connections.size() < CONNECTIONS) connections.add(new ValkeyConnection(port, password));
            call = ValkeyConnection.command(5, "EVALSHA", connections.get(0).call("SCRIPT", "LOAD", TRANSFER), "2");
            openAccounts(connections.get(0));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean connects(int port, String password) {
        try {
            return connections.add(new ValkeyConnection(port, password));
        } catch (IOException notYet) {
            return false;
        }
    }

    private void openAccounts(ValkeyConnection connection) throws IOException {
        Arrays.fill(balances, OPENING_BALANCE);
        byte[] data = new byte[ACCOUNT_BYTES];
        for (int number = 0; number < ACCOUNTS; number++) {
            random.nextBytes(data);
            keys[number] = ValkeyConnection.word(Integer.toString(number));
            connection.write(ValkeyConnection.command(
                    6,
                    "HSET",
                    Integer.toString(number),
                    "balance",
                    Long.toString(OPENING_BALANCE),
                    "data",
                    new String(data, ISO_8859_1)));
        }
        connection.flush();
        for (int number = 0; number < ACCOUNTS; number++) connection.read();
    }

    @Override
    public Figures run(Round round, Duration spell) {
        Meter meter = new Meter();
        eachConnection(index -> send(index, round));
        Meter.Result result = meter.measure(
                spell.dividedBy(3),
                spell,
                () -> Usage.of(Stream.of(server.toHandle())),
                () -> eachConnection(index -> {
                    receive(index, meter);
                    send(index, round);
                }));
        eachConnection(index -> receive(index, meter));
        long[] stored = new long[ACCOUNTS];
        eachConnection(index -> {
            for (int number = index; number < ACCOUNTS; number += CONNECTIONS) {
                stored[number] =
                        Long.parseLong(connections.get(index).call("HGET", Integer.toString(number), "balance"));
            }
        });
        Bank.checkBalances("Valkey", stored, balances);
        return Figures.of(result, CONNECTIONS * PIPELINE);
    }

    private void send(int index, Round round) throws IOException {
        ValkeyConnection connection = connections.get(index);
        sentNanos[index] = System.nanoTime();
        for (int i = 0; i < PIPELINE; i++) {
            int payee = round.payee(random);
            int payer = Round.payer(payee, random);
            balances[payer]--;
            balances[payee]++;
            connection.write(call);
            connection.write(keys[payer]);
            connection.write(keys[payee]);
        }
        connection.flush();
    }

    private void receive(int index, Meter meter) throws IOException {
        for (int i = 0; i < PIPELINE; i++) connections.get(index).read();
        meter.committed(PIPELINE, sentNanos[index]);
    }

    private interface Step {
        void run(int index) throws IOException;
    }

    private void eachConnection(Step step) {
        try {
            for (int index = 0; index < CONNECTIONS; index++) step.run(index);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        server.destroyForcibly().onExit().join();
        eachConnection(index -> connections.get(index).close());
    }
}
