package dev.meshkeep.sidecar;

import java.nio.file.Path;
import java.util.Map;

/**
 * How a sidecar runs.
 *
 * @param address the path of a Unix socket, or {@code tcp:127.0.0.1:PORT}
 * @param token what a game on TCP must show. If it is empty, the token is that in the file, which is made if need be.
 * @param maxBacklogBytes what each game may have waiting during an outage
 * @param memoryBytes what all games together may take of the heap
 */
public record SidecarSettings(
        String address, String token, Path tokenFile, int maxGames, long maxBacklogBytes, long memoryBytes) {
    public static final String ADDRESS_VARIABLE = "MESHKEEP_SIDECAR";
    public static final String TOKEN_VARIABLE = "MESHKEEP_SIDECAR_TOKEN";
    public static final int DEFAULT_MAX_GAMES = 64;
    public static final int DEFAULT_MAX_BACKLOG_MIB = 32;

    /** Kafka's clients, the cache and the collector need the rest. */
    private static final double SHARE_OF_HEAP = 0.75;

    public SidecarSettings {
        if (maxGames < 1)
            throw new IllegalArgumentException("a sidecar needs room for 1 game or more, not " + maxGames);
        if (maxBacklogBytes < 1 << 20) throw new IllegalArgumentException("a game's backlog needs 1 MiB or more");
    }

    /** The defaults, at an address. An empty one is that in the environment, or else where SDKs look by themselves. */
    public static SidecarSettings at(String address, Map<String, String> environment) {
        // Java's own idea of it is missing for a user whom the image does not know.
        Path folder = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), ".meshkeep");
        String named = address.isEmpty() ? environment.getOrDefault(ADDRESS_VARIABLE, "") : address;
        return new SidecarSettings(
                named.isEmpty() ? folder.resolve("sidecar.sock").toString() : named,
                environment.getOrDefault(TOKEN_VARIABLE, "").strip(),
                folder.resolve("sidecar.token"),
                DEFAULT_MAX_GAMES,
                (long) DEFAULT_MAX_BACKLOG_MIB << 20,
                (long) (SHARE_OF_HEAP * Runtime.getRuntime().maxMemory()));
    }

    public SidecarSettings withLimits(int games, long backlogBytes, long heapBytes) {
        return new SidecarSettings(address, token, tokenFile, games, backlogBytes, heapBytes);
    }

    @Override
    public String toString() {
        return "a sidecar on " + address;
    }
}
