package dev.meshkeep.lab.bench.cache;

import dev.meshkeep.cache.store.CacheKey;
import dev.meshkeep.cache.store.Checksum;
import dev.meshkeep.cache.store.ObjectStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Objects of one size, with random bytes that the key decides. */
record ObjectSet(int objectBytes, int count) {
    List<String> keys() {
        return IntStream.range(0, count)
                .mapToObj(i -> "bench.%d.%d.%d".formatted(objectBytes, count, i))
                .toList();
    }

    byte[] bytesOf(String key) {
        byte[] bytes = new byte[objectBytes];
        new SplittableRandom(key.hashCode()).nextBytes(bytes);
        return bytes;
    }

    void storeIn(ObjectStore store) throws IOException {
        for (String key : keys()) {
            byte[] bytes = bytesOf(key);
            store.create(
                    new CacheKey(key), Checksum.of(bytes), new ByteArrayInputStream(bytes), System.currentTimeMillis());
        }
    }

    void storeIn(Connection database) throws SQLException {
        try (PreparedStatement insert = database.prepareStatement("INSERT INTO blob_cache VALUES (?, ?, ?)")) {
            for (String key : keys()) {
                byte[] bytes = bytesOf(key);
                insert.setString(1, key);
                insert.setString(2, Checksum.of(bytes).hex());
                insert.setBytes(3, bytes);
                insert.executeUpdate();
            }
        }
    }
}
