package dev.meshkeep.cache;

/**
 * What one {@link SharedCache} has done since it was opened.
 *
 * @param hits calls that were answered with stored bytes
 * @param misses calls that were not, for whatever reason
 * @param errors requests that failed, and calls that were refused
 * @param puts puts that reached the store, whether or not the key was new
 * @param computed computations that {@link SharedCache#getOrCompute} finished in this process
 */
public record CacheStats(
        long hits, long misses, long errors, long puts, long computed, long bytesRead, long bytesWritten) {}
