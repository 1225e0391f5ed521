package minecraft;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.client.MeshClient;
import dev.meshkeep.schemas.MeshConfig;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import net.minestom.server.Auth;
import net.minestom.server.MinecraftServer;
import net.minestom.server.entity.Player;
import net.minestom.server.event.player.AsyncPlayerConfigurationEvent;

/** The one address that players know. It sends each to the right server: {@code Lobby CLIENT_PROPERTIES HOST:PORT}. */
public final class Lobby {
    private Lobby() {}

    public static void main(String[] arguments) {
        Map<String, String> settings = MeshConfig.load(Path.of(arguments[0])).settings();
        MeshClient mesh = MeshClient.of(URI.create(settings.get("meshkeep.url")), settings.get("meshkeep.token"));
        MinecraftServer server = init(arguments[1]);
        String spawn = World.REGIONS.chunkAt(World.SPAWN).id();
        MinecraftServer.getGlobalEventHandler().addListener(AsyncPlayerConfigurationEvent.class, event -> {
            Player player = event.getPlayer();
            try {
                transfer(player, mesh.route(Avatar.keyOf(player.getUsername()), spawn).address());
                // The client hangs up by itself. A kick that came first would replace the transfer.
                LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(5));
            } catch (UnavailableException e) {
                System.err.println(e.getMessage());
            }
            player.kick("No server can take you just now. Please join again.");
        });
        server.start(socketOf(arguments[1]));
        System.out.println("The lobby is ready");
    }

    /** Anyone who can reach a server without accounts can play as anyone, so only this machine may. */
    static MinecraftServer init(String address) {
        System.setProperty("minestom.accept-transfers", "true");
        System.setProperty("minestom.chunk-view-distance", "3");
        boolean isLocal = socketOf(address).getAddress().isLoopbackAddress();
        return MinecraftServer.init(isLocal ? new Auth.Offline() : new Auth.Online());
    }

    static void transfer(Player player, String address) {
        URI to = URI.create("//" + address);
        player.getPlayerConnection().transfer(to.getHost(), to.getPort());
    }

    static InetSocketAddress socketOf(String address) {
        URI uri = URI.create("//" + address);
        return new InetSocketAddress(uri.getHost(), uri.getPort());
    }
}
