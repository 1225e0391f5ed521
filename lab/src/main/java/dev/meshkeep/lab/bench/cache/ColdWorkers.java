package dev.meshkeep.lab.bench.cache;

import dev.meshkeep.cache.PutResult;
import dev.meshkeep.cache.SharedCache;
import dev.meshkeep.schemas.MeshConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The process whose workers, each with a client of its own, all miss a key and store an object at the same moment. It
 * prints a line when it is ready, waits for a byte, and prints how many objects were stored.
 */
final class ColdWorkers {
    static final int OBJECT_BYTES = 32 << 20;

    private ColdWorkers() {}

    /** Takes the path of {@code client.properties}, and the number of workers. */
    public static void main(String[] arguments) throws IOException {
        Map<String, String> settings = MeshConfig.load(Path.of(arguments[0])).settings();
        List<SharedCache> workers = Stream.generate(() -> SharedCache.open(settings))
                .limit(Integer.parseInt(arguments[1]))
                .toList();
        byte[] baked = new ObjectSet(OBJECT_BYTES, 1).bytesOf("terrain");
        System.out.println("ready");
        if (System.in.read() < 0) {
            return;
        }
        List<CompletableFuture<PutResult>> puts = IntStream.range(0, workers.size())
                .mapToObj(i -> workers.get(i)
                        .tryGet("terrain." + i)
                        .thenCompose(miss -> workers.get(i).put("terrain." + i, baked)))
                .toList();
        System.out.println(
                puts.stream().filter(put -> put.join() == PutResult.STORED).count());
    }
}
