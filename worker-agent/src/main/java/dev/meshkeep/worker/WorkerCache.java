package dev.meshkeep.worker;

import dev.meshkeep.cache.PutResult;
import dev.meshkeep.cache.SharedCache;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;

/** The {@link SharedCache} for the game's thread: the same calls, with results that arrive inside {@code poll}. */
public interface WorkerCache {
    Pending<Optional<byte[]>> tryGet(String key);

    Pending<PutResult> put(String key, byte[] bytes);

    Pending<byte[]> getOrCompute(String key, Executor executor, Callable<byte[]> compute);

    /** The cache itself, which any thread may use. */
    SharedCache shared();
}
