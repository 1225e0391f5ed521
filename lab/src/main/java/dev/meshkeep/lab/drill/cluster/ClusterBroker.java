package dev.meshkeep.lab.drill.cluster;

import dev.meshkeep.embedded.EmbeddedBroker;
import dev.meshkeep.ops.cli.Json;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/** The process of one broker. */
final class ClusterBroker {
    static final String READY = "ready";

    /** It comes in a file, because a command line shows its secrets to every user of the machine. */
    record Plan(String folder, String clusterId, int port, String password, Map<String, String> settings) {}

    private ClusterBroker() {}

    /** Takes the file of a {@link Plan}. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Plan plan = Json.MAPPER.readValue(new File(arguments[0]), Plan.class);
        EmbeddedBroker.on(Path.of(plan.folder()))
                .clusterId(plan.clusterId())
                .port(plan.port())
                .password(plan.password())
                .set(plan.settings())
                .start();
        System.out.println(READY);
        new CountDownLatch(1).await();
    }
}
