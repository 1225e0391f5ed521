package dev.meshkeep.lab.simulation;

import static dev.meshkeep.lab.simulation.Guarantee.NEVER_STALE;
import static dev.meshkeep.lab.simulation.Guarantee.NOTHING_ACKNOWLEDGED_IS_LOST;
import static dev.meshkeep.lab.simulation.Guarantee.ONE_WRITER;
import static java.util.Objects.requireNonNull;

import dev.meshkeep.sidecar.protocol.Aboard;
import dev.meshkeep.sidecar.protocol.Arrived;
import dev.meshkeep.sidecar.protocol.Claim;
import dev.meshkeep.sidecar.protocol.Command;
import dev.meshkeep.sidecar.protocol.ContainerGained;
import dev.meshkeep.sidecar.protocol.ContainerTaken;
import dev.meshkeep.sidecar.protocol.Content;
import dev.meshkeep.sidecar.protocol.Deliver;
import dev.meshkeep.sidecar.protocol.Effects;
import dev.meshkeep.sidecar.protocol.EntityType;
import dev.meshkeep.sidecar.protocol.Failed;
import dev.meshkeep.sidecar.protocol.Field;
import dev.meshkeep.sidecar.protocol.GiveUp;
import dev.meshkeep.sidecar.protocol.Handled;
import dev.meshkeep.sidecar.protocol.Hello;
import dev.meshkeep.sidecar.protocol.InContainer;
import dev.meshkeep.sidecar.protocol.Joined;
import dev.meshkeep.sidecar.protocol.Layout;
import dev.meshkeep.sidecar.protocol.Left;
import dev.meshkeep.sidecar.protocol.Lifetime;
import dev.meshkeep.sidecar.protocol.Load;
import dev.meshkeep.sidecar.protocol.Mail;
import dev.meshkeep.sidecar.protocol.MessageType;
import dev.meshkeep.sidecar.protocol.Move;
import dev.meshkeep.sidecar.protocol.Place;
import dev.meshkeep.sidecar.protocol.Placed;
import dev.meshkeep.sidecar.protocol.PoseTaken;
import dev.meshkeep.sidecar.protocol.Ran;
import dev.meshkeep.sidecar.protocol.Recall;
import dev.meshkeep.sidecar.protocol.Refused;
import dev.meshkeep.sidecar.protocol.Removal;
import dev.meshkeep.sidecar.protocol.Remove;
import dev.meshkeep.sidecar.protocol.SaveNow;
import dev.meshkeep.sidecar.protocol.Send;
import dev.meshkeep.sidecar.protocol.Shape;
import dev.meshkeep.sidecar.protocol.ShapeKind;
import dev.meshkeep.sidecar.protocol.Spawn;
import dev.meshkeep.sidecar.protocol.Together;
import dev.meshkeep.sidecar.protocol.Update;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.state.StateBlob;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** A game behind a sidecar, which does what the protocol's page asks of an SDK. It plays while its events are still on their way. */
final class RemotePlay {
    static final List<String> CONTAINERS = List.of("c0", "c1", "c2");
    static final List<String> HEROES = List.of("hero:0", "hero:1", "hero:2", "hero:3");
    static final List<String> TYPES = List.of("purse", "wagon", "hero");
    private static final int PURSE = 0;
    private static final int WAGON = 1;
    private static final int HERO = 2;
    private static final Effects NOTHING = new Effects(List.of(), List.of(), List.of(), List.of());

    private static final class Held {
        final int type;
        final String key;
        long gold;

        /** Changes all the time, and is never marked. */
        long wear;

        Held(int type, String key) {
            this.type = type;
            this.key = key;
        }

        Content content() {
            return new Content(List.of(bytesOf(gold), bytesOf(wear)), null, null, null);
        }
    }

    final Queue<Command> commands = new ArrayDeque<>();
    private final Map<Long, Held> held = new LinkedHashMap<>();
    private final Set<Long> writes = new HashSet<>();
    private final Random random;
    private final boolean makesMistakes;

    /** The newest values that any game has given each entity, while nothing may undo them. */
    private final Map<String, List<ByteBuffer>> newest;

    private String keyPrefix = "";
    private long lastId;

    RemotePlay(Random random, boolean makesMistakes, Map<String, List<ByteBuffer>> newest) {
        this.random = random;
        this.makesMistakes = makesMistakes;
        this.newest = newest;
    }

    static Hello hello(String worker) {
        List<EntityType> types = TYPES.stream()
                .map(name -> {
                    boolean isHero = name.equals("hero");
                    List<Integer> messages = isHero ? List.of(0) : List.of();
                    return new EntityType(
                            name,
                            isHero ? Lifetime.BY_KEY : Lifetime.IN_WORLD,
                            layout("gold", "wear"),
                            List.of(),
                            name.equals("wagon"),
                            Load.USUAL,
                            messages,
                            messages,
                            List.of(),
                            List.of(),
                            -1,
                            0L,
                            null,
                            null);
                })
                .toList();
        return new Hello(
                "",
                worker,
                "",
                "",
                "",
                types,
                List.of(new MessageType("pay", layout("amount"), null)),
                1,
                null,
                null,
                null,
                null,
                null);
    }

    void spawn(int type, long gold) {
        Held made = new Held(type, "%s:%s%012x".formatted(TYPES.get(type), keyPrefix, ++lastId));
        made.gold = gold;
        held.put(lastId, made);
        send(new Spawn(lastId, type, noted(made), anyContainer(), 0L));
    }

    void logIn(String key) {
        send(new Claim(HERO, key, new Held(HERO, key).content(), new Place(null), false, 0L, false));
    }

    void saveAll() {
        held.forEach((id, entity) -> send(new Update(id, entity.content())));
    }

    Stream<String> keys() {
        return held.values().stream().map(entity -> entity.key);
    }

    void play() {
        if (random.nextInt(20) == 0) logIn(HEROES.get(random.nextInt(HEROES.size())));
        if (held.size() < 2) return;
        List<Long> ids = new ArrayList<>(held.keySet());
        Collections.shuffle(ids, random);
        long id = ids.get(0);
        Held one = requireNonNull(held.get(id));
        Held other = requireNonNull(held.get(ids.get(1)));
        one.wear++;
        noted(one);
        switch (random.nextInt(12)) {
            case 0 -> write(new SaveNow(id, one.content(), ""));
            case 1 -> send(new Move(id, one.content(), anyContainer()));
            case 2 -> {
                if (other.type == WAGON && one.type != WAGON)
                    send(new Move(id, one.content(), new Place(new Aboard(ids.get(1)))));
            }
            case 3 -> {
                if (one.type != PURSE && random.nextInt(4) == 0) remove(id, one);
            }
            case 4, 5 -> {
                if (one.type == HERO) pay(id, one);
            }
            case 6, 7, 8 -> {
                if (one.type != WAGON && other.type != WAGON) trade(id, one, ids.get(1), other);
            }
            default -> {}
        }
    }

    void handle(Object event) {
        if (event instanceof Joined joined) {
            keyPrefix = joined.getKeyPrefix();
        } else if (event instanceof Arrived arrived) {
            arrive(arrived);
        } else if (event instanceof Recall recall) {
            Held entity = held.remove(recall.getEntity());
            if (entity != null) send(new GiveUp(recall.getEntity(), entity.content(), List.of()));
        } else if (event instanceof Left left) {
            held.remove(left.getEntity());
        } else if (event instanceof Placed placed && placed.getPose() != null) {
            send(new PoseTaken(placed.getEntity()));
        } else if (event instanceof ContainerGained gained) {
            send(new ContainerTaken(gained.getArea().getId()));
        } else if (event instanceof Deliver delivery) {
            deliver(delivery);
        } else if (event instanceof Failed failed) {
            NOTHING_ACKNOWLEDGED_IS_LOST.require(
                    makesMistakes || !writes.contains(failed.getCall()), "a sound write failed: %s", failed.getWhy());
        }
    }

    private void arrive(Arrived arrived) {
        held.remove(arrived.getOnto());
        ONE_WRITER.require(keys().noneMatch(arrived.getKey()::equals), "%s arrived where it is", arrived.getKey());
        List<ByteBuffer> due = newest.get(arrived.getKey());
        NEVER_STALE.require(
                makesMistakes || due == null || due.equals(arrived.getValues()),
                "%s arrived without its last changes",
                arrived.getKey());
        Held entity = new Held(arrived.getType(), arrived.getKey());
        entity.gold = numberIn(arrived.getValues().get(0));
        entity.wear = numberIn(arrived.getValues().get(1));
        held.put(arrived.getEntity(), entity);
    }

    private void deliver(Deliver delivery) {
        Held hero = held.get(delivery.getEntity());
        List<Object> outcomes = new ArrayList<>();
        for (Mail mail : delivery.getMessages()) {
            if (hero == null || random.nextInt(10) == 0) break;
            if (mail.getReturned() == null && random.nextInt(5) == 0) {
                outcomes.add(new Refused("no"));
            } else {
                hero.gold += numberIn(mail.getBody().get(0));
                outcomes.add(new Ran(noted(hero), mail.getReturned() == null ? perhapsAMistake() : NOTHING, List.of()));
            }
        }
        write(new Handled(delivery.getEntity(), outcomes));
    }

    private void trade(long id, Held one, long otherId, Held other) {
        long amount = 1L + random.nextInt(1_000);
        one.gold -= amount;
        other.gold += amount;
        write(new Together(
                "trade", List.of(new Update(id, noted(one)), new Update(otherId, noted(other))), perhapsAMistake()));
    }

    private void pay(long id, Held hero) {
        long amount = 1L + random.nextInt(1_000);
        hero.gold -= amount;
        Send payment = new Send(HEROES.get(random.nextInt(HEROES.size())), 0, List.of(bytesOf(amount)), null);
        write(new Together(
                "pay",
                List.of(new Update(id, noted(hero))),
                new Effects(List.of(), List.of(), List.of(payment), List.of())));
    }

    private void remove(long id, Held entity) {
        held.remove(id);
        write(new Remove(id, entity.content(), entity.type == HERO ? Removal.RELEASE : Removal.DESTROY));
        if (entity.type == WAGON) spawn(WAGON, 0);
    }

    /** One that only the sidecar finds, when the game has gone on. */
    private Effects perhapsAMistake() {
        return makesMistakes && random.nextInt(8) == 0
                ? new Effects(List.of(), List.of(), List.of(), List.of("no timer"))
                : NOTHING;
    }

    private Content noted(Held entity) {
        Content content = entity.content();
        newest.put(entity.key, content.getValues());
        return content;
    }

    private Place anyContainer() {
        return new Place(new InContainer(CONTAINERS.get(random.nextInt(CONTAINERS.size()))));
    }

    private void write(Object command) {
        writes.add(++lastId);
        commands.add(new Command(lastId, command));
    }

    private void send(Object command) {
        commands.add(new Command(0L, command));
    }

    private static Layout layout(String... names) {
        Shape number = new Shape(ShapeKind.LONG, List.of(), List.of());
        return new Layout(
                Stream.of(names).map(name -> new Field(name, number, false)).toList(), 1, 1, Map.of(), List.of());
    }

    private static ByteBuffer bytesOf(long number) {
        return ByteBuffer.wrap(Codecs.LONG.encode(number));
    }

    private static long numberIn(ByteBuffer value) {
        return Codecs.LONG.decode(StateBlob.bytesOf(value));
    }
}
