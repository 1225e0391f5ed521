package dev.meshkeep.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.apache.kafka.common.utils.Utils;

/**
 * The names of one mesh's topics, and how records are keyed and placed in them.
 *
 * @param mesh the mesh's name, which is also its Kafka Streams application id
 */
public record Topics(String mesh) {
    /** The key of a request that is addressed to a partition and not to an entity. */
    public static final String PARTITION_KEY = "#";

    public static final String LEASE_PREFIX = "lease/";
    public static final String MEMBER_PREFIX = "member/";
    public static final String ROLLBACK_PREFIX = "rollback/";
    public static final String SCHEMA_PREFIX = "schema/";
    /** The schema of a type's states that point to none. */
    public static final String TYPE_PREFIX = "type/";

    public Topics {
        if (!mesh.matches("[A-Za-z0-9][A-Za-z0-9_-]{0,63}")) {
            throw new IllegalArgumentException(
                    "the mesh name '%s' must be 1 to 64 letters, digits, '-' or '_'".formatted(mesh));
        }
    }

    public String checkpoints() {
        return mesh + "-checkpoints";
    }

    /** Every accepted version. It is the store's own changelog, so Kafka Streams decides its name. */
    public String entities() {
        return mesh + "-entities-changelog";
    }

    /** The changelog of fences, claims and waits. */
    public String control() {
        return mesh + "-control-changelog";
    }

    public String replies() {
        return mesh + "-replies";
    }

    public String telemetry() {
        return mesh + "-telemetry";
    }

    public String assignments() {
        return mesh + "-assignments";
    }

    public String quarantine() {
        return mesh + "-quarantine";
    }

    /** What the mesh recorded at its first start, such as its partition count. */
    public String layout() {
        return mesh + "-layout";
    }

    public List<String> all() {
        return List.of(
                checkpoints(), entities(), control(), replies(), telemetry(), assignments(), quarantine(), layout());
    }

    /** An incarnation, or a tool's sender number, as it stands in keys and messages. */
    public static String hex(long sender) {
        return HexFormat.of().toHexDigits(sender);
    }

    /** The partition that Kafka's Java producer gives an entity's key. A tab and what follows it do not count. */
    public static int partitionOf(String key, int partitions) {
        return partitionOf(key.getBytes(UTF_8), partitions);
    }

    public static int partitionOf(byte[] key, int partitions) {
        int end = 0;
        while (end < key.length && key[end] != '\t') end++;
        return Utils.toPositive(Utils.murmur2(end == key.length ? key : Arrays.copyOf(key, end))) % partitions;
    }
}
