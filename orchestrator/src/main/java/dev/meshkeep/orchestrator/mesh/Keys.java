package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.schemas.Topics;
import java.util.stream.Stream;

/** The keys of the assignments topic. */
public final class Keys {
    public static final String LEADER = "leader";

    static final String LEASE_EPOCH = "lease-epoch";
    static final String SPLIT_GROUPS = "split-groups";
    static final String SCALE = "scale";
    static final String RECOVERY = "recovery";
    static final String HOLD = "hold/";
    static final String HINT = "hint/";
    static final String PIN = "pin/";
    static final String CORDON = "cordon/";
    static final String DRAIN = "drain/";
    static final String CLEAR = "clear/";
    static final String PARKED = "parked/";

    private Keys() {}

    static String lease(String container) {
        return Topics.LEASE_PREFIX + container;
    }

    static String member(long incarnation) {
        return Topics.MEMBER_PREFIX + Topics.hex(incarnation);
    }

    static String clear(long id) {
        return CLEAR + Topics.hex(id);
    }

    /** Whether anyone but the leader writes this key. */
    static boolean isOrder(String key) {
        return Stream.of(HINT, PIN, CORDON, DRAIN, CLEAR, PARKED).anyMatch(key::startsWith);
    }
}
