package dev.meshkeep.ops.demo.game;

import dev.meshkeep.space.Area;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.Interest;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Whereabouts;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerBuilder;
import dev.meshkeep.worker.WorkerListener;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ForkJoinPool;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * One worker's share of the game. The mesh says what arrives and leaves; the game simulates what is here, and says
 * what changed or moved. Nothing in it deals with crashes.
 */
public final class Game implements WorkerListener {
    private static final float TRADES_PER_MERCHANT_SECOND = 0.2f;
    private static final float STAMINA_FOR_A_HUNT = 10;

    private final Worker mesh;
    private final Random random = new Random();
    private final Set<Thing> things = new LinkedHashSet<>();
    private final Map<String, Terrain> terrain = new HashMap<>();
    private final Map<String, Lighthouse> lighthouses = new HashMap<>();
    private final Map<Player, Interest> views = new HashMap<>();
    private final Hunts hunts = new Hunts();
    private final BiConsumer<String, Thing> onReturn;

    /** Joins the mesh. The callback hears of each thing that arrives, with its key, before it is simulated. */
    public Game(WorkerBuilder worker, BiConsumer<String, Thing> onReturn) {
        this.onReturn = onReturn;
        mesh = worker.types(
                        Creature.TYPE,
                        Crate.TYPE,
                        Ship.TYPE,
                        Merchant.TRADER,
                        Market.TYPE,
                        Player.TYPE,
                        Lighthouse.TYPE)
                .listener(this)
                .join(Duration.ofMinutes(2));
    }

    public Worker mesh() {
        return mesh;
    }

    public Collection<Thing> things() {
        return Collections.unmodifiableSet(things);
    }

    /** Brings a player here with its newest state, wherever it was. The first login makes it. */
    public void logIn(String key) {
        Area start = Atlas.DISTRICTS.get(random.nextInt(Atlas.DISTRICTS.size()));
        Supplier<Player> newcomer = () -> {
            Player player = Settlers.scattered(new Player(), 5, random);
            player.name = key.substring(key.indexOf(':') + 1);
            return player;
        };
        mesh.claim(Player.TYPE, key, newcomer, Place.in(start))
                // A player stays on the worker where it logged in, until it is moved.
                .then(player -> {
                    if (mesh.holds(player)) mesh.move(player, Place.in(areaOf(player)));
                });
    }

    @Override
    public void onContainerGained(Container container) {
        Area area = container.area();
        mesh.cache()
                .getOrCompute(Terrain.keyOf(area), ForkJoinPool.commonPool(), () -> Terrain.bake(area))
                .then(heights -> {
                    if (container.isLeased()) terrain.put(area.id(), new Terrain(heights));
                });
        if (Atlas.isHarbour(area.id())) {
            mesh.bind(Lighthouse.TYPE, 1 + Atlas.DISTRICTS.indexOf(area), new Lighthouse(), container)
                    .then(lighthouse -> lighthouses.put(area.id(), lighthouse));
        }
    }

    @Override
    public void onContainerReady(Container container) {
        if (!Atlas.isDistrict(container.area())) return;
        container.seedOnce("settlers-v1", seeder -> Settlers.settle(container.area(), seeder, things::add));
    }

    @Override
    public void onContainerLost(Container container) {
        terrain.remove(container.id());
        lighthouses.remove(container.id());
    }

    @Override
    public void onArrive(Object entity, Arrival how) {
        if (!(entity instanceof Thing thing)) return;
        things.add(thing);
        onReturn.accept(how.key(), thing);
        if (thing instanceof Player player) views.put(player, mesh.request(Atlas.seaAround(Atlas.of(how.place()))));
        // A hunt that was handed over is called off.
        if (mesh.holds(thing)) mesh.joinGroup(thing, 0);
    }

    @Override
    public void onLeave(Object entity, Departure why) {
        things.remove(entity);
        Interest view = views.remove(entity);
        if (view != null) view.close();
    }

    /** Simulates one frame. While the mesh takes no more writes, the world stands still. */
    public void tick(float seconds) {
        if (!mesh.health().hasRoom()) return;
        for (Thing thing : things) {
            if (!thing.velocity.equals(Vec3.ZERO)) travel(thing, seconds);
            if (thing instanceof Merchant seller && happens(TRADES_PER_MERCHANT_SECOND * seconds)) trade(seller);
            if (thing instanceof Player player) roam(player, seconds);
        }
        hunts.tick(mesh);
    }

    /** Poses need no {@code dirty}: the worker compares them with their last save by itself. */
    private void travel(Thing thing, float seconds) {
        if (happens(seconds / 20)) thing.head(random.nextDouble(360), (float) thing.velocity.length());
        Vec3 next = thing.position().plus(thing.velocity.times(seconds));
        if (Math.max(Math.abs(next.x()), Math.abs(next.z())) <= Atlas.CELL / 2) {
            Terrain ground = thing instanceof Ship
                    ? null
                    : terrain.get(mesh.placeOf(thing).containerId());
            thing.pose = thing.pose.withPosition(
                    ground == null ? next : new Vec3(next.x(), ground.heightAt(next), next.z()));
            return;
        }
        Vec3 onTheMap = areaOf(thing).toScope(next);
        Atlas.at(onTheMap)
                .filter(area -> thing instanceof Player || Atlas.isDistrict(area))
                .ifPresentOrElse(
                        area -> enter(thing, area, onTheMap),
                        () -> thing.head(random.nextDouble(360), (float) thing.velocity.length()));
    }

    /** If another worker has the area, the move becomes a handover, of a ship's cargo too. */
    private void enter(Thing thing, Area area, Vec3 onTheMap) {
        thing.pose = thing.pose.withPosition(area.toLocal(onTheMap));
        mesh.move(thing, Place.in(area));
        Interest view = views.get(thing);
        if (view != null) view.update(Atlas.seaAround(area));
        Lighthouse lighthouse = lighthouses.get(area.id());
        if (thing instanceof Ship ship && lighthouse != null && mesh.holds(lighthouse)) {
            lighthouse.shipsSeen++;
            mesh.dirty(lighthouse);
            ship.callAt(mesh, area, near(ship, Crate.class));
        }
    }

    /** A trader also buys from one that the market names, wherever that is. */
    private void buyAfar(Merchant buyer) {
        mesh.ask(Market.SQUARE, Market.VISIT, mesh.keyOf(buyer))
                .then(seller -> {
                    if (mesh.holds(buyer) && mesh.health().hasRoom()) buyer.order(mesh, Goods.any(random), seller);
                })
                .otherwise(nextTime -> {});
    }

    private void trade(Merchant seller) {
        if (!(seller instanceof Player) && random.nextBoolean()) buyAfar(seller);
        List<Merchant> buyers = near(seller, Merchant.class);
        Goods goods = Goods.any(random);
        seller.sell(mesh, goods, buyers.get(random.nextInt(buyers.size())), "trade:" + UUID.randomUUID());
    }

    private void roam(Player player, float seconds) {
        player.stamina += seconds;
        if (player.stamina < STAMINA_FOR_A_HUNT) return;
        player.stamina = random.nextFloat(-STAMINA_FOR_A_HUNT, 0);
        List<Creature> prey = near(player, Creature.class);
        if (prey.isEmpty()) return;
        mesh.container(mesh.placeOf(player).containerId())
                .ifPresent(ground -> hunts.begin(mesh, player, prey.get(0), ground));
    }

    /** The things of a kind that stand in the same container. */
    private <T> List<T> near(Thing thing, Class<T> kind) {
        Whereabouts here = mesh.placeOf(thing);
        return things.stream()
                .filter(other -> kind.isInstance(other) && mesh.placeOf(other).equals(here))
                .map(kind::cast)
                .toList();
    }

    private Area areaOf(Thing thing) {
        return Atlas.of(mesh.placeOf(thing));
    }

    private boolean happens(float chance) {
        return random.nextFloat() < chance;
    }
}
