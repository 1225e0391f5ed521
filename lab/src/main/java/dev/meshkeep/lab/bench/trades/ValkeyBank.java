package dev.meshkeep.lab.bench.trades;

import static dev.meshkeep.lab.bench.load.ValkeyServer.CONNECTIONS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.meshkeep.lab.bench.load.Meter;
import dev.meshkeep.lab.bench.load.ValkeyConnection;
import dev.meshkeep.lab.bench.load.ValkeyServer;
import dev.meshkeep.lab.rig.Rig;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.SplittableRandom;

/** An account is a hash, and a transfer one call of a script. */
final class ValkeyBank implements Bank {
    private static final int PIPELINE = 128;
    private static final String TRANSFER =
            "redis.call('HINCRBY',KEYS[1],'balance','-1') redis.call('HINCRBY',KEYS[2],'balance','1') return 1";

    private final SplittableRandom random = new SplittableRandom(1);
    private final long[] balances = new long[ACCOUNTS];
    private final byte[][] keys = new byte[ACCOUNTS][];
    private final long[] sentNanos = new long[CONNECTIONS];
    private final ValkeyServer server;
    private final byte[] call;

    ValkeyBank(Rig rig, Path program) {
        server = new ValkeyServer(rig, program, false);
        call = ValkeyConnection.command(5, "EVALSHA", server.call("SCRIPT", "LOAD", TRANSFER), "2");
        Arrays.fill(balances, OPENING_BALANCE);
        server.onEach(this::openAccounts);
    }

    private void openAccounts(ValkeyConnection connection, int first) throws IOException {
        byte[] data = new byte[ACCOUNT_BYTES];
        for (int number = first; number < ACCOUNTS; number += CONNECTIONS) {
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
        for (int number = first; number < ACCOUNTS; number += CONNECTIONS) connection.read();
    }

    @Override
    public Figures run(Round round, Duration spell) {
        Meter meter = new Meter();
        server.onEach((connection, index) -> send(connection, index, round));
        Meter.Result result = meter.measure(
                spell.dividedBy(3),
                spell,
                server::usage,
                () -> server.onEach((connection, index) -> {
                    receive(connection, index, meter);
                    send(connection, index, round);
                }));
        server.onEach((connection, index) -> receive(connection, index, meter));
        long[] stored = new long[ACCOUNTS];
        Arrays.setAll(stored, number -> Long.parseLong(server.call("HGET", Integer.toString(number), "balance")));
        Bank.checkBalances("Valkey", stored, balances);
        return Figures.of(result, CONNECTIONS * PIPELINE);
    }

    private void send(ValkeyConnection connection, int index, Round round) throws IOException {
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

    private void receive(ValkeyConnection connection, int index, Meter meter) throws IOException {
        for (int i = 0; i < PIPELINE; i++) connection.read();
        meter.committed(PIPELINE, sentNanos[index]);
    }

    @Override
    public void close() {
        server.close();
    }
}
