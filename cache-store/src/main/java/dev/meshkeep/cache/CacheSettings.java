package dev.meshkeep.cache;

import dev.meshkeep.cache.store.CacheHost;
import dev.meshkeep.cache.store.CacheLimits;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The client's settings, checked. A blank value counts as absent, and keys of other components are passed over. */
record CacheSettings(
        Mode mode,
        @Nullable String url,
        @Nullable String token,
        String folder,
        @Nullable String databaseUrl,
        CacheLimits limits,
        int maxInFlight,
        Duration timeout,
        Duration backOff,
        Duration lease,
        Duration maxWait) {

    enum Mode {
        AUTO,
        LOCAL,
        REMOTE,
        DATABASE,
        MEMORY,
        OFF;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();
    private static final List<String> KEYS = List.of(
            "cache.mode",
            "cache.folder",
            "cache.database.url",
            "cache.max.object.bytes",
            "cache.max.bytes",
            "cache.expiry.days",
            "cache.max.in.flight",
            "cache.timeout.ms",
            "cache.backoff.ms",
            "cache.lease.ms",
            "cache.max.wait.ms");

    static CacheSettings from(Map<String, String> given) {
        for (String key : given.keySet()) {
            if (key.startsWith("cache.") && !KEYS.contains(key)) {
                throw new IllegalArgumentException("%s is not a setting; the cache has %s".formatted(key, KEYS));
            }
        }
        CacheLimits usual = CacheLimits.DEFAULT;
        String folder = text(given, "cache.folder");
        return new CacheSettings(
                mode(text(given, "cache.mode")),
                text(given, "meshkeep.url"),
                text(given, "meshkeep.token"),
                folder == null ? ".meshkeep-cache" : folder,
                text(given, "cache.database.url"),
                new CacheLimits(
                        number(
                                given,
                                "cache.max.object.bytes",
                                usual.maxObjectBytes(),
                                1,
                                CacheLimits.LARGEST_OBJECT_BYTES),
                        number(given, "cache.max.bytes", usual.maxTotalBytes(), 1, Long.MAX_VALUE),
                        Duration.ofDays(number(
                                given, "cache.expiry.days", usual.expiry().toDays(), 0, 36_500))),
                (int) number(given, "cache.max.in.flight", 4, 1, 256),
                Duration.ofMillis(number(given, "cache.timeout.ms", 30_000, 1, DAY_MILLIS)),
                Duration.ofMillis(number(given, "cache.backoff.ms", 5_000, 0, DAY_MILLIS)),
                Duration.ofMillis(number(given, "cache.lease.ms", 5_000, 100, CacheHost.MAX_LEASE.toMillis())),
                Duration.ofMillis(number(given, "cache.max.wait.ms", 600_000, 0, DAY_MILLIS)));
    }

    private static Mode mode(@Nullable String text) {
        return Arrays.stream(Mode.values())
                .filter(mode -> text == null || mode.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "cache.mode is '%s', and must be one of %s".formatted(text, List.of(Mode.values()))));
    }

    private static @Nullable String text(Map<String, String> given, String key) {
        String value = given.get(key);
        return value == null || value.isBlank() ? null : value.strip();
    }

    private static long number(Map<String, String> given, String key, long fallback, long min, long max) {
        String text = text(given, key);
        if (text == null) {
            return fallback;
        }
        long value = text.matches("[0-9]{1,18}") ? Long.parseLong(text) : -1;
        if (value < min || value > max) {
            throw new IllegalArgumentException(
                    "%s is '%s', and must be a whole number from %d to %d".formatted(key, text, min, max));
        }
        return value;
    }

    /** Leaves out the token and the database's password. */
    @Override
    public String toString() {
        return "CacheSettings[" + mode + "]";
    }
}
