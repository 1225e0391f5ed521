package dev.meshkeep.lab.demo;

import dev.meshkeep.lab.rig.Child;
import dev.meshkeep.lab.rig.Rig;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The demo's worker processes. It also stands in for a gateway, which keeps the players connected. */
final class Fleet {
    static final List<String> PLAYERS = Stream.of(
                    "amber", "birch", "coral", "dusk", "ember", "flint", "gale", "heath", "indigo", "jade", "kelp",
                    "lark")
            .map(name -> "player:" + name)
            .toList();

    record Server(Child process, Sightings sightings) {}

    private final Rig rig;
    private final Path clientProperties;
    private final Map<String, Server> servers = new TreeMap<>();

    Fleet(Rig rig, Path clientProperties) {
        this.rig = rig;
        this.clientProperties = clientProperties;
    }

    Server start(String id) {
        Sightings sightings = new Sightings();
        List<String> arguments = List.of(clientProperties.toString(), id);
        Server server =
                new Server(rig.launch(id, Rig.SMALL_JVM, GameServer.class, arguments, sightings::read), sightings);
        servers.put(id, server);
        return server;
    }

    List<Server> all() {
        return List.copyOf(servers.values());
    }

    List<Server> running() {
        return all().stream().filter(server -> server.process().isAlive()).toList();
    }

    /** Gives the order for a player to one worker, and always the same while the same ones run. */
    void connect(String order, String player) {
        List<Server> running = running();
        if (running.isEmpty()) return;
        running.get(PLAYERS.indexOf(player) % running.size()).process().tell(order + player);
    }

    void reconnectPlayers() {
        PLAYERS.forEach(player -> connect(GameServer.LOG_IN_IF_AWAY, player));
    }

    String describe() {
        return running().stream()
                .map(server -> "%s (pid %d) %d"
                        .formatted(
                                server.process().name(),
                                server.process().pid(),
                                server.sightings().count()))
                .collect(Collectors.joining(", "));
    }
}
