package dev.meshkeep.cache;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the cache's tests have in common. */
public final class Samples {
    public static final List<String> FORBIDDEN_KEYS = List.of(
            "",
            ".hidden",
            "-a",
            "_a",
            ":a",
            "..",
            "../a",
            "a/b",
            "a\\b",
            "a b",
            "a\n",
            "a\0",
            "é",
            "a;b",
            "a'--",
            "a%41",
            "a?b",
            "a+b",
            "k".repeat(201));

    private Samples() {}

    public static byte[] bytes(int size, long seed) {
        byte[] bytes = new byte[size];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    /** The files of a file store's {@code objects} or {@code uploads}. */
    public static List<Path> files(Path folder, String part) throws IOException {
        Path root = folder.resolve("meshkeep-cache-v1").resolve(part);
        if (Files.notExists(root)) {
            return List.of();
        }
        try (Stream<Path> all = Files.walk(root)) {
            return all.filter(Files::isRegularFile).toList();
        }
    }

    /** Flips a bit of the one object in a file store. A negative position counts from the file's end. */
    public static void flipStoredBit(Path folder, int position) throws IOException {
        Path file = files(folder, "objects").get(0);
        byte[] bytes = Files.readAllBytes(file);
        bytes[Math.floorMod(position, bytes.length)] ^= 1;
        Files.write(file, bytes);
    }

    /** Starts every task at the same moment, each on its own thread. */
    public static <T> List<T> race(int count, IntFunction<Callable<T>> task) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(count);
        CyclicBarrier start = new CyclicBarrier(count);
        try {
            List<Callable<T>> tasks = IntStream.range(0, count)
                    .<Callable<T>>mapToObj(i -> () -> {
                        start.await();
                        return task.apply(i).call();
                    })
                    .toList();
            List<T> results = new ArrayList<>();
            for (Future<T> result : threads.invokeAll(tasks)) {
                results.add(result.get());
            }
            return results;
        } finally {
            threads.shutdownNow();
        }
    }
}
