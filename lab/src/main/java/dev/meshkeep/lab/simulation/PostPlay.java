package dev.meshkeep.lab.simulation;

import static dev.meshkeep.lab.simulation.Guarantee.MESSAGES_TAKE_EFFECT_ONCE;

import dev.meshkeep.schemas.AtomicParts;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.worker.EntityKey;
import dev.meshkeep.worker.MessageType;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Saved;
import dev.meshkeep.worker.Worker;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** What one game does with messages, timers and several keys at once, at random. */
final class PostPlay {
    private record Timer(String id, long serial) {}

    private final World world;
    private final Server server;
    private final Worker worker;
    private final Build build;
    private final Post.Types types;
    private final RandomGenerator random;
    private final List<Timer> timers = new ArrayList<>();
    private final List<Consumer<Thing>> moves = List.of(
            this::send,
            this::send,
            this::send,
            this::burst,
            this::schedule,
            this::cancel,
            this::ask,
            this::tell,
            this::claimAll,
            this::found,
            this::sendAndLeave,
            this::handleAndDie);

    PostPlay(World world, Server server) {
        this.world = world;
        this.server = server;
        this.worker = server.worker;
        this.build = server.build;
        this.types = build.messages();
        this.random = world.random;
    }

    void tick() {
        if (server.things.isEmpty() || random.nextInt(4) > 0) return;
        Thing thing = world.any(server.things);
        if (canSend(thing)) world.any(moves).accept(thing);
    }

    private boolean canSend(Thing thing) {
        return !thing.fleeting && worker.holds(thing);
    }

    private void send(Thing thing) {
        send(thing, world.anyRecipient(), 1 + random.nextInt(3), "");
    }

    /** More than the recipient's worker takes in at once. */
    private void burst(Thing thing) {
        if (random.nextInt(4) > 0) return;
        String to = world.anyRecipient();
        for (int i = 0; i < 3; i++) send(thing, to, 8, "x".repeat(1_500));
    }

    private void send(Thing thing, String to, int count, String padding) {
        List<Long> serials = new ArrayList<>();
        Pending<Saved> sent = worker.together("send", List.of(thing), tx -> {
            for (int i = 0; i < count; i++) {
                Post.Deed deed = random.nextInt(3) == 0 ? world.any(List.of(Post.Deed.values())) : Post.Deed.KEEP;
                Post post = new Post(world.newId(), thing.id, anItemOf(thing), 0, deed, List.of(), padding);
                tx.send(to, random.nextInt(4) == 0 ? types.note() : types.parcel(), post);
                serials.add(post.serial());
            }
        });
        server.await(sent).then(saved -> serials.forEach(world.store.messages::acknowledged));
    }

    private void schedule(Thing thing) {
        boolean isNote = random.nextInt(4) == 0;
        long delayMs = random.nextLong(3_000);
        long dueMs = world.mesh.broker().wallMs() + delayMs;
        String to = random.nextBoolean() ? worker.keyOf(thing) : world.anyRecipient();
        MessageType<Post> type = isNote ? types.note() : types.parcel();
        server.await(worker.together("schedule", List.of(thing), tx -> {
            // A note that is cancelled is gone.
            List<Integer> items = isNote ? List.of() : anItemOf(thing);
            Post post = new Post(world.newId(), thing.id, items, dueMs, Post.Deed.KEEP, List.of(), "");
            String id = random.nextBoolean()
                    ? tx.sendAt(Instant.ofEpochMilli(dueMs), to, type, post)
                    : tx.sendAfter(Duration.ofMillis(delayMs), to, type, post);
            timers.add(new Timer(id, isNote ? post.serial() : 0));
        }));
    }

    private void cancel(Thing thing) {
        if (timers.isEmpty()) return;
        Timer timer = timers.remove(timers.size() - 1);
        world.store.messages.giveUp(timer.serial());
        server.await(worker.together("cancel", List.of(thing), tx -> tx.cancel(timer.id())));
    }

    private void ask(Thing unused) {
        Post post = world.newPost();
        server.await(worker.ask(world.anyRecipient(), types.question(), post))
                .then(answer -> {
                    MESSAGES_TAKE_EFFECT_ONCE.require(
                            answer == post.serial() && world.store.messages.hasTakenEffect(answer),
                            "%d was answered before its save",
                            post.serial());
                    world.meet(HardCase.QUESTION_ANSWERED);
                })
                // Its recipient may not be loaded again.
                .timeout(Duration.ofSeconds(3));
    }

    private void tell(Thing unused) {
        Post post = world.newPost();
        server.await(worker.send(world.anyRecipient(), types.note(), post))
                .then(saved -> world.store.messages.acknowledged(post.serial()));
    }

    private void claimAll(Thing unused) {
        List<EntityKey<Thing>> keys = Stream.generate(() -> random.nextInt(5) == 0
                        ? build.player().key("" + random.nextInt(3))
                        : build.bank().key("" + random.nextInt(World.BANKS)))
                .limit(3)
                .distinct()
                .toList();
        server.await(worker.<Thing>claimAll(keys)).then(things -> {
            if (!things.stream().allMatch(worker::holds)) return;
            if (things.size() > 1) world.meet(HardCase.KEYS_CLAIMED_TOGETHER);
            server.play.attempt(() -> server.await(worker.together("pool", things, tx -> {
                things.forEach(thing -> things.get(0).items.addAll(anItemOf(thing)));
            })));
        });
    }

    /** A message or a claim of this very worker may want the same key. */
    private void found(Thing founder) {
        String key = build.bank().key("new" + random.nextInt(20)).key();
        server.await(worker.reserve(key)).then(reserved -> {
            if (random.nextInt(4) == 0)
                server.await(worker.claim(build.bank(), key, world::newThing)).cancel();
            if (!canSend(founder)) return;
            Thing bank = world.newThing();
            server.play.attempt(() -> {
                server.await(worker.together("found", List.of(founder), tx -> {
                    tx.spawn(build.bank(), reserved, bank, Place.nowhere());
                    bank.items.addAll(anItemOf(founder));
                }));
                server.things.add(bank);
                world.meet(HardCase.KEY_CHOSEN);
            });
        });
    }

    void sendAndRelease(Thing thing, String to) {
        String key = worker.keyOf(thing);
        send(thing, to, 1, "");
        server.await(worker.release(thing));
        world.store.allowUnload(key);
    }

    /** A sender goes to another worker and sends again, while its first message is held up. */
    private void sendAndLeave(Thing thing) {
        String key = worker.keyOf(thing);
        String to = build.bank().key("" + random.nextInt(World.BANKS)).key();
        if (!key.startsWith("player") || !stall(to)) return;
        sendAndRelease(thing, to);
        Server next = world.any(world.living());
        call(
                next,
                () -> next.await(next.worker.claim(next.build.player(), key, world::newThing, Place.in("c0")))
                        .then(there -> call(next, () -> {
                            if (next.post.canSend(there)) next.post.send(there, to, 1, "");
                        })));
    }

    /** A worker handles a message, saves the same entity atomically, and dies with both requests on their way. */
    private void handleAndDie(Thing thing) {
        String key = worker.keyOf(thing);
        Server other = world.any(world.living());
        if (random.nextInt(8) > 0 || other.equals(server) || !stall(key)) return;
        call(
                other,
                () -> other.await(other.worker.send(key, other.build.messages().note(), world.newPost())));
        world.timeline.after(
                300_000_000,
                () -> call(server, () -> {
                    if (!canSend(thing)) return;
                    server.await(worker.together("touch", List.of(thing), tx -> thing.stamp++));
                    world.timeline.after(150_000_000, () -> call(server, server.host::crash));
                    world.timeline.after(1_000_000_000, world::supervise);
                }));
    }

    /** Holds up this worker's writes to a key's partition, unless its intents go there. */
    private boolean stall(String key) {
        int partitions = world.mesh.broker().partitions();
        int partition = Topics.partitionOf(key, partitions);
        if (partition == AtomicParts.homeOf(server.host.incarnation(), partitions)) return false;
        server.host.stall(partition);
        world.timeline.after(800_000_000, () -> server.host.stall(-1));
        return true;
    }

    private void call(Server on, Runnable calls) {
        if (world.playing && on.isAlive() && on.host.isRunning()) on.play.attempt(calls);
    }

    private static List<Integer> anItemOf(Thing thing) {
        thing.stamp++;
        return thing.items.isEmpty() ? List.of() : List.of(thing.items.remove(0));
    }
}
