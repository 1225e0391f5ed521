package dev.meshkeep.lab.bench.saves;

import static dev.meshkeep.lab.bench.load.ValkeyServer.CONNECTIONS;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.lab.bench.load.Meter;
import dev.meshkeep.lab.bench.load.Mob;
import dev.meshkeep.lab.bench.load.Picks;
import dev.meshkeep.lab.bench.load.Traffic;
import dev.meshkeep.lab.bench.load.ValkeyConnection;
import dev.meshkeep.lab.bench.load.ValkeyServer;
import dev.meshkeep.lab.rig.Rig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** An entity is a hash, and a save one pipelined call of a script that checks the epoch. A move sends no state. */
final class ValkeySaves implements Contender {
    private static final String SAVE = """
            if tonumber(redis.call('HGET', KEYS[1], 'epoch') or 0) > tonumber(ARGV[1]) then return redis.error_reply('stale') end
            return redis.call('HSET', KEYS[1], 'epoch', unpack(ARGV))""";
    private static final byte[] STATE = ValkeyConnection.word("state");
    private static final byte[] POSE = ValkeyConnection.word("pose");
    private static final byte[] EPOCH_AND_VERSION = (new String(ValkeyConnection.word("1"), UTF_8)
                    + new String(ValkeyConnection.word("version"), UTF_8))
            .getBytes(UTF_8);

    private final Rig rig = new Rig();
    private final ValkeyServer server;
    private final List<Picks> picks;
    private final byte[][] keys;
    private final byte[][] states;
    private final long[] versions;
    private final byte[] pose = new byte[10 * Float.BYTES];
    private final byte[] wholeCall;
    private final byte[] poseCall;
    private final long[] sentNanos = new long[CONNECTIONS];
    private final int[] sent = new int[CONNECTIONS];
    private long counted;

    ValkeySaves(Traffic traffic, Path program) {
        server = new ValkeyServer(rig, program, true);
        picks = IntStream.range(0, CONNECTIONS)
                .mapToObj(share -> new Picks(traffic, share, CONNECTIONS))
                .toList();
        String script = server.call("SCRIPT", "LOAD", SAVE);
        wholeCall = ValkeyConnection.command(11, "EVALSHA", script, "1");
        poseCall = ValkeyConnection.command(9, "EVALSHA", script, "1");
        keys = new byte[traffic.entities()][];
        Arrays.setAll(keys, number -> ValkeyConnection.word(Traffic.keyOf(number)));
        states = traffic.states();
        versions = new long[keys.length];
        server.onEach((connection, first) -> {
            for (int number = first; number < keys.length; number += CONNECTIONS) save(connection, number, false);
            connection.flush();
            for (int number = first; number < keys.length; number += CONNECTIONS) connection.read();
        });
    }

    @Override
    public List<Integer> depths() {
        return List.of(64, 256, 1_024, 4_096);
    }

    @Override
    public Meter.Result run(int inFlight, Duration warmUp, Duration spell) {
        Meter meter = new Meter();
        ValkeyServer.Step send = (connection, index) -> {
            sentNanos[index] = System.nanoTime();
            sent[index] = picks.get(index)
                    .draw(inFlight / CONNECTIONS, (number, poseOnly) -> save(connection, number, poseOnly));
            connection.flush();
        };
        ValkeyServer.Step receive = (connection, index) -> {
            for (int i = 0; i < sent[index]; i++) connection.read();
            meter.committed(sent[index], sentNanos[index]);
        };
        server.onEach(send);
        Meter.Result result = meter.measure(
                warmUp,
                spell,
                server::usage,
                () -> server.onEach((connection, index) -> {
                    receive.run(connection, index);
                    send.run(connection, index);
                }));
        server.onEach(receive);
        counted += meter.saves();
        return result;
    }

    private void save(ValkeyConnection connection, int number, boolean poseOnly) {
        try {
            connection.write(poseOnly ? poseCall : wholeCall);
            connection.write(keys[number]);
            connection.write(EPOCH_AND_VERSION);
            connection.writeWord(Long.toString(++versions[number]).getBytes(UTF_8));
            connection.write(POSE);
            pose[0]++;
            connection.writeWord(pose);
            if (poseOnly) return;
            connection.write(STATE);
            connection.writeWord(Mob.changed(states[number]));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public long counted() {
        return counted;
    }

    @Override
    public long stored() {
        String sum =
                "local n = 0 for _, key in ipairs(redis.call('KEYS', '*')) do n = n + redis.call('HGET', key, 'version') - 1 end return n";
        return Long.parseLong(server.call("EVAL", sum, "0"));
    }

    @Override
    public void close() {
        try (Rig closing = rig) {
            server.close();
        }
    }
}
