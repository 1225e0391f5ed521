package dev.meshkeep.lab.simulation;

import dev.meshkeep.schemas.AtomicParts;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.worker.Place;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sets up the races of an atomic batch that chance alone would bring about in one seed of thousands. */
final class Races {
    private final World world;
    private final Operator operator;

    Races(World world, Operator operator) {
        this.world = world;
        this.operator = operator;
    }

    void start() {
        if (world.random.nextInt(3) > 0) return;
        world.timeline.every(nanos(3_000), () -> {
            if (!world.playing || world.living().isEmpty()) return world.playing;
            Server server = world.any(world.living());
            call(server, world.random.nextBoolean() ? () -> boardLate(server) : () -> loseAnAnswer(server));
            return true;
        });
    }

    /** A reply is lost once play has ended, when no other may come that would show it. */
    void end() {
        if (world.random.nextInt(20) > 0) return;
        world.timeline.after(
                nanos(2_500),
                () -> world.living().stream()
                        .filter(server -> server.worker.health().isMember())
                        .findFirst()
                        .ifPresent(server -> {
                            server.await(server.worker.peek("player:0"));
                            if (world.messages) sendAndRelease(server);
                            for (int ms = 0; ms < 80; ms++) world.timeline.after(nanos(ms), server.host::loseReplies);
                        }));
    }

    /** The release waits for the ack of the message, and all that the worker asks later waits behind it. */
    private void sendAndRelease(Server server) {
        held(server, "player")
                .findFirst()
                .ifPresent(player -> server.play.attempt(() -> server.post.sendAndRelease(player, "bank:0")));
    }

    /** A ship is let go and deleted, while the save that puts a crate aboard is still on its way. */
    private void boardLate(Server server) {
        Thing crate = awayFromHome(server, "crate");
        Thing ship = held(server, "ship")
                .filter(one ->
                        one.items.isEmpty() && crate != null && partitionOf(server, one) != partitionOf(server, crate))
                .findFirst()
                .orElse(null);
        if (crate == null || ship == null) return;
        String key = server.worker.keyOf(ship);
        stall(server, crate);
        server.worker.move(crate, Place.aboard(ship));
        server.play.stow(ship);
        world.timeline.after(nanos(300), () -> {
            Server other = world.any(world.servers);
            if (other.equals(server)) {
                if (world.playing) operator.delete(key);
                return;
            }
            call(
                    other,
                    () -> other.await(
                                    other.worker.unstow(other.build.ship(), key, Place.in(world.any(World.CONTAINERS))))
                            .then(taken -> call(other, () -> {
                                if (other.worker.holds(taken)) other.play.destroy(taken);
                            })));
        });
    }

    /** A worker applies an edit, saves the same entity atomically, and dies with both requests on their way. */
    private void loseAnAnswer(Server server) {
        Thing crate = awayFromHome(server, "crate");
        if (crate == null) return;
        stall(server, crate);
        operator.give(server.worker.keyOf(crate));
        world.timeline.after(
                nanos(300),
                () -> call(server, () -> {
                    if (!server.worker.holds(crate)) return;
                    server.await(server.worker.together("touch", List.of(crate), together -> crate.stamp++));
                    world.timeline.after(nanos(150), () -> call(server, server.host::crash));
                    world.timeline.after(nanos(1_000), world::supervise);
                }));
    }

    private void stall(Server server, Thing thing) {
        server.host.stall(partitionOf(server, thing));
        world.timeline.after(nanos(2_000), () -> server.host.stall(-1));
    }

    private @Nullable Thing awayFromHome(Server server, String type) {
        int home = AtomicParts.homeOf(
                server.host.incarnation(), world.mesh.broker().partitions());
        return held(server, type)
                .filter(thing -> partitionOf(server, thing) != home)
                .findFirst()
                .orElse(null);
    }

    private static Stream<Thing> held(Server server, String type) {
        return server.things.stream()
                .filter(thing -> !thing.fleeting && server.worker.holds(thing))
                .filter(thing -> server.worker.keyOf(thing).startsWith(type));
    }

    private int partitionOf(Server server, Thing thing) {
        return Topics.partitionOf(
                server.worker.keyOf(thing), world.mesh.broker().partitions());
    }

    private void call(Server server, Runnable calls) {
        if (world.playing && server.isAlive() && server.host.isRunning()) server.play.attempt(calls);
    }

    private static long nanos(int millis) {
        return millis * 1_000_000L;
    }
}
