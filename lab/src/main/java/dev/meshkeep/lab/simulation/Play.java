package dev.meshkeep.lab.simulation;

import dev.meshkeep.space.Vec3;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Interest;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Saved;
import dev.meshkeep.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** What one game does with its worker, at random. */
final class Play {
    private static final int CROWD = 25;

    private final World world;
    private final Server server;
    private final Worker worker;
    private final Build build;
    private final GameChecks checks;
    private final RandomGenerator random;
    private final Interest interest;
    private final List<Runnable> moves;
    private final List<Consumer<Thing>> movesOfOne;

    Play(World world, Server server) {
        this.world = world;
        this.server = server;
        this.worker = server.worker;
        this.build = server.build;
        this.checks = server.checks;
        this.random = world.random;
        this.interest = worker.request(List.of());
        // Each process leaves out some kinds and doubles others, which finds more than one even mix does.
        moves = pick(List.of(
                this::spawn,
                this::mint,
                this::login,
                this::login,
                this::loginOnto,
                this::claimFlagship,
                this::unstow,
                this::read,
                this::roam,
                this::hold,
                this::flush));
        movesOfOne = pick(List.of(
                this::touch,
                this::saveNow,
                this::trade,
                this::trade,
                this::loot,
                this::travel,
                this::travel,
                this::board,
                this::board,
                this::destroy,
                this::release,
                this::stow,
                this::group,
                this::forget));
    }

    void tick() {
        attempt(() -> {
            while (random.nextInt(5) < 2) {
                if (server.things.isEmpty() || random.nextInt(3) == 0) {
                    world.any(moves).run();
                } else {
                    withOne(world.any(movesOfOne));
                }
            }
        });
    }

    /** Makes some calls, which the worker may refuse. */
    void attempt(Runnable calls) {
        try {
            calls.run();
        } catch (MeshException e) {
            if (e.kind() == MeshException.Kind.BACKLOG_FULL) world.meet(HardCase.BACKLOG_FULL);
        } catch (IllegalArgumentException e) {
            String message = String.valueOf(e.getMessage());
            if (Stream.of("cannot board", "on its way", "has no container", "is used or over")
                            .noneMatch(message::contains)
                    && !Bug.isBehind(e)) throw e;
        }
    }

    private <T> List<T> pick(List<T> kinds) {
        return Stream.generate(() -> world.any(kinds)).limit(2L * kinds.size()).toList();
    }

    private void withOne(Consumer<Thing> move) {
        Thing thing = world.any(server.things);
        if (world.hasBug(15)) thing.getterBugs = random.nextInt(1, 4);
        if (worker.holds(thing)) move.accept(thing);
    }

    private void spawn() {
        if (server.things.size() > CROWD) return;
        EntityType<Thing> type = world.any(List.of(build.crate(), build.ship(), build.spark()));
        Thing thing = world.newThing();
        thing.fleeting = type.equals(build.spark());
        server.things.add(worker.spawn(type, thing, random.nextInt(4) == 0 ? aboardOrElsewhere() : somewhere()));
        if (type.equals(build.ship())) world.ships.add(worker.keyOf(thing));
    }

    private void mint() {
        if (server.things.size() > CROWD) return;
        Thing crate = world.newThing();
        crate.items.add(world.newId());
        if (world.poison == 0) world.poison = crate.id;
        Place place = somewhere();
        Pending<Saved> minted =
                worker.together("mint", List.of(), together -> together.spawn(build.crate(), crate, place));
        server.things.add(crate);
        expect(minted, checks.saved(crate));
    }

    private void login() {
        impatient(worker.claim(build.player(), "player:" + random.nextInt(3), world::newThing, somewhere()));
    }

    private void loginOnto() {
        if (server.things.size() > CROWD) return;
        Thing pawn = world.newThing();
        pawn.fleeting = true;
        server.things.add(worker.spawn(build.player(), pawn, somewhere()));
        checks.destroyed(pawn);
        impatient(worker.claimOnto(build.player(), "guest:" + random.nextInt(2), pawn, random.nextBoolean()));
    }

    private void claimFlagship() {
        impatient(worker.claim(build.ship(), "ship:flag" + random.nextInt(2), world::newThing, somewhere()));
    }

    private void unstow() {
        if (!world.ships.isEmpty()) impatient(worker.unstow(build.ship(), world.any(world.ships), somewhere()));
    }

    private void read() {
        String key = "player:" + random.nextInt(3);
        server.await(worker.peek(key)).then(checks.read(key));
    }

    private void roam() {
        interest.update(
                World.CHUNKS.stream().filter(chunk -> random.nextInt(4) == 0).toList());
    }

    private void hold() {
        worker.container(world.any(World.CONTAINERS))
                .ifPresent(container -> worker.hold(container, Duration.ofMillis(300), "fight"));
    }

    private void flush() {
        boolean all = random.nextBoolean();
        List<Thing> held = server.things.stream()
                .filter(worker::holds)
                .filter(thing -> all || random.nextBoolean())
                .toList();
        held.forEach(thing -> thing.stamp++);
        if (!all) held.forEach(worker::dirty);
        Pending<Saved> flushed = all ? worker.saveAll() : worker.flush();
        held.forEach(thing -> expect(flushed, checks.saved(thing)));
    }

    private void touch(Thing thing) {
        thing.stamp++;
        if (random.nextBoolean()) {
            worker.dirty(thing);
        } else if (thing.stamp % 2 == 0) {
            thing.velocity = thing.velocity.plus(new Vec3(1, 0, 0));
            worker.dirtyPose(thing);
        }
    }

    private void saveNow(Thing thing) {
        if (thing.fleeting) return;
        thing.stamp++;
        expect(worker.saveNow(thing, "quest"), checks.saved(thing));
    }

    private void trade(Thing giver) {
        withOne(taker -> {
            if (giver.items.isEmpty() || taker.fleeting || taker.equals(giver)) return;
            if (world.hasBug(4)) {
                tradeHalfWay(giver, taker);
                return;
            }
            Pending<Saved> traded = worker.together("trade", List.of(giver, taker), together -> {
                taker.items.add(giver.items.remove(0));
                taker.stamp++;
                giver.stamp++;
            });
            expect(traded, checks.saved(giver));
            expect(traded, checks.saved(taker));
            traded.then(saved -> world.meet(HardCase.TRADE_ACKNOWLEDGED));
        });
    }

    /** The taker has the item when the mutation throws, and the giver still has it too. */
    private void tradeHalfWay(Thing giver, Thing taker) {
        try {
            worker.together("trade", List.of(giver, taker), together -> {
                taker.items.add(giver.items.get(0));
                if (random.nextInt(4) == 0) taker.setterBugs = 1;
                Bug.strike(taker.stamp);
            });
        } catch (Throwable thrown) {
            if (!Bug.isBehind(thrown)) throw thrown;
            world.meet(HardCase.TRADE_THREW);
        }
    }

    private void loot(Thing looted) {
        withOne(taker -> {
            if (taker.fleeting || taker.equals(looted) || is(looted, build.door())) return;
            Runnable gone = checks.destroyed(looted);
            Pending<Saved> done = worker.together("loot", List.of(taker, looted), together -> {
                taker.items.addAll(looted.items);
                taker.stamp++;
                together.destroy(looted);
            });
            expect(done, gone);
            expect(done, checks.saved(taker));
        });
    }

    private void travel(Thing thing) {
        thing.stamp++;
        if (!is(thing, build.door())) worker.move(thing, somewhere());
    }

    private void board(Thing thing) {
        thing.stamp++;
        if (!is(thing, build.door())) worker.move(thing, aboardOrElsewhere());
    }

    void destroy(Thing thing) {
        if (!thing.items.isEmpty() || is(thing, build.door())) return;
        Runnable gone = checks.destroyed(thing);
        expect(worker.destroy(thing), gone);
    }

    private void release(Thing thing) {
        if (thing.fleeting || (!is(thing, build.player()) && random.nextInt(4) > 0)) return;
        thing.stamp++;
        Runnable saved = checks.saved(thing);
        world.store.allowUnload(worker.keyOf(thing));
        expect(worker.release(thing), saved);
    }

    void stow(Thing thing) {
        if (!is(thing, build.ship())) return;
        thing.stamp++;
        world.ships.add(worker.keyOf(thing));
        Runnable saved = checks.saved(thing);
        expect(worker.stow(thing), saved);
    }

    private void group(Thing thing) {
        worker.joinGroup(thing, random.nextInt(3));
    }

    private void forget(Thing thing) {
        if (thing.fleeting || !thing.items.isEmpty() || !is(thing, build.crate()) || random.nextInt(3) > 0) return;
        Runnable gone = checks.destroyed(thing);
        expect(worker.forget(thing), gone);
        thing.fleeting = true;
    }

    private boolean is(Thing thing, EntityType<Thing> type) {
        String key = worker.keyOf(thing);
        return key.startsWith(type.equals(build.door()) ? "scene:" : type.name());
    }

    private Place somewhere() {
        return random.nextInt(6) == 0 ? Place.in(world.any(World.CHUNKS)) : Place.in(world.any(World.CONTAINERS));
    }

    private Place aboardOrElsewhere() {
        List<Thing> ships = server.things.stream()
                .filter(thing -> worker.holds(thing) && is(thing, build.ship()))
                .toList();
        return ships.isEmpty() ? somewhere() : Place.aboard(world.any(ships));
    }

    private void expect(Pending<Saved> write, Runnable check) {
        server.await(write).then(saved -> check.run());
    }

    private void impatient(Pending<Thing> claim) {
        server.await(claim);
        if (random.nextInt(3) == 0) claim.timeout(Duration.ofMillis(random.nextInt(1, 400)));
    }
}
