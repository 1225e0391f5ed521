package minecraft;

import dev.meshkeep.space.Area;
import dev.meshkeep.space.ChunkCoord;
import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.Interest;
import dev.meshkeep.worker.OperatorEdit;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Watch;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.minestom.server.MinecraftServer;
import net.minestom.server.event.GlobalEventHandler;
import net.minestom.server.event.player.AsyncPlayerConfigurationEvent;
import net.minestom.server.event.server.ServerTickMonitorEvent;
import net.minestom.server.timer.TaskSchedule;

/** One server of the world: {@code Server CLIENT_PROPERTIES ID HOST:PORT LOBBY_HOST:PORT}. */
public final class Server implements WorkerListener {
    private final Worker mesh;
    private final Players players;
    private final Watch neighbours;
    private final Interest interest;
    private Set<Area> inSight = Set.of();

    private Server(Worker mesh, String lobby) {
        this.mesh = mesh;
        players = new Players(mesh, lobby);
        neighbours = mesh.watch(List.of(), new Neighbours());
        interest = mesh.request(List.of());
    }

    public static void main(String[] arguments) {
        String address = arguments[2];
        System.setProperty("minestom.shutdown-on-signal", "false");
        MinecraftServer minestom = Lobby.init(address);
        Worker mesh = Worker.builder(Path.of(arguments[0]))
                .id(arguments[1])
                .advertise(address)
                .types(Avatar.TYPE, Plot.TYPE)
                .tickPeriod(Duration.ofMillis(MinecraftServer.TICK_MS))
                .drainOnExit()
                .join(Duration.ofMinutes(1));
        // The thread that uses the worker first is its own. Minestom's scheduler runs between the ticks of its chunks.
        MinecraftServer.getSchedulerManager().scheduleNextTick(() -> new Server(mesh, arguments[3]).start());
        minestom.start(Lobby.socketOf(address));
    }

    private void start() {
        mesh.listen(this);
        GlobalEventHandler events = MinecraftServer.getGlobalEventHandler();
        events.addListener(AsyncPlayerConfigurationEvent.class, players::logIn);
        events.addListener(ServerTickMonitorEvent.class, event -> {
            if (mesh.isRunning()) mesh.reportTick(Duration.ofNanos((long) (event.getTickMonitor().getTickTime() * 1e6)));
        });
        new Actions(mesh, players).register(events);
        MinecraftServer.getSchedulerManager().scheduleTask(this::tick, TaskSchedule.nextTick(), TaskSchedule.nextTick());
        System.out.println(mesh.id() + " is ready");
    }

    private void tick() {
        try {
            players.tick();
            lookAround();
            mesh.poll(Duration.ofMillis(10));
        } catch (RuntimeException | Error e) {
            e.printStackTrace();
            mesh.abort(e);
        }
        if (mesh.isRunning()) return;
        mesh.close();
        // On SIGTERM the JVM is on its way out already, and a second exit would block.
        Runtime.getRuntime().halt(0);
    }

    /** The regions near a player are loaded, on whichever server the planner likes, and watched from here. */
    private void lookAround() {
        Set<Area> now = Stream.concat(
                        Stream.of(World.SPAWN),
                        players.avatars().stream().map(avatar -> World.vectorOf(avatar.position())))
                .map(World.REGIONS::chunkAt)
                .distinct()
                .flatMap(region -> World.REGIONS.around(region.centre(), 1).stream())
                .collect(Collectors.toSet());
        if (now.equals(inSight)) return;
        inSight = now;
        interest.update(now);
        neighbours.update(now);
        Terrain.keepOnly(region -> now.contains(region) || mesh.container(region.id()).isPresent());
    }

    /** Messages need a key to go to, so each plot of a region is claimed by its name if it did not come back. */
    @Override
    public void onContainerReady(Container container) {
        ChunkCoord region = World.REGIONS.coordOf(container.area().centre());
        for (int i = 0; i < World.CHUNKS_PER_REGION * World.CHUNKS_PER_REGION; i++) {
            int x = region.x() * World.CHUNKS_PER_REGION + i % World.CHUNKS_PER_REGION;
            int z = region.z() * World.CHUNKS_PER_REGION + i / World.CHUNKS_PER_REGION;
            if (mesh.find(Plot.keyOf(x, z)).isEmpty())
                mesh.claim(Plot.TYPE, Plot.keyOf(x, z), () -> Plot.at(x, z), Place.in(container.area()));
        }
    }

    @Override
    public void onArrive(Object entity, Arrival how) {
        if (entity instanceof Plot plot) Terrain.paint(plot);
        if (entity instanceof Avatar avatar) players.arrived(avatar);
    }

    @Override
    public void onEdit(Object entity, OperatorEdit edit) {
        if (entity instanceof Plot plot) Terrain.paint(plot);
    }

    @Override
    public void onLeave(Object entity, Departure why) {
        if (entity instanceof Avatar avatar) players.left(avatar, why);
    }
}
