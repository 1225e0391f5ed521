package dev.meshkeep.lab.drill.cluster;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What the drill does, in this order. Each strikes the process whose loss hurts most. */
enum Fault {
    KILL_SERVICE_AND_WORKER,
    KILL_BROKER,
    KILL_SERVICE,
    PAUSE_BROKER,
    PAUSE_SERVICE,
    KILL_WORKER,
    PAUSE_WORKER,
    /** From the brokers. It still reaches the service. */
    PARTITION_WORKER,
    /** From the brokers. The workers and the other instance still reach it. */
    PARTITION_SERVICE;

    boolean isPartition() {
        return name().startsWith("PARTITION");
    }

    boolean isPause() {
        return name().startsWith("PAUSE");
    }

    boolean strikesBroker() {
        return name().contains("BROKER");
    }

    boolean strikesService() {
        return name().contains("SERVICE");
    }

    boolean strikesWorker() {
        return name().contains("WORKER");
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
