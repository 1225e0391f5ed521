package dev.meshkeep.embedded;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.metadata.authorizer.StandardAuthorizer;

/** The settings of one broker that is its own controller, starts in seconds and loses nothing it acknowledged. */
final class BrokerSettings {
    static final String VOTERS = "controller.quorum.voters";

    static final String GUEST = "worker";

    private static final String USER = "meshkeep";
    private static final String LOGIN =
            "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"%s\" password=\"%s\"";

    private BrokerSettings() {}

    static Map<String, String> forClient(int port, String password) {
        return Map.of(
                "bootstrap.servers",
                Loopback.HOST + ":" + port,
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                LOGIN.formatted(USER, password) + ";");
    }

    static String guestLogin(String password) {
        return LOGIN.formatted(GUEST, password) + ";";
    }

    /** What adds a second login, which may do only what ACLs allow it. */
    static Map<String, String> forGuest(String password, String guestPassword) {
        return Map.of(
                "listener.name.client.plain.sasl.jaas.config",
                LOGIN.formatted(USER, password) + accepting(USER, password) + accepting(GUEST, guestPassword) + ";",
                "authorizer.class.name",
                StandardAuthorizer.class.getName(),
                "super.users",
                "User:" + USER);
    }

    private static String accepting(String user, String password) {
        return " user_%s=\"%s\"".formatted(user, password);
    }

    static Map<String, String> forBroker(Path folder, int port, int controllerPort, String password) {
        Map<String, String> settings = new HashMap<>();
        settings.put("process.roles", "broker,controller");
        settings.put("node.id", "1");
        settings.put("log.dirs", folder.toAbsolutePath().toString());
        settings.put(VOTERS, "1@%s:%s".formatted(Loopback.HOST, controllerPort));
        settings.put("listeners", "CLIENT://%s:%s,CONTROLLER://%1$s:%s".formatted(Loopback.HOST, port, controllerPort));
        settings.put("controller.listener.names", "CONTROLLER");
        settings.put("inter.broker.listener.name", "CLIENT");

        // Loopback is open to every user of the machine, and the controller's port can delete topics too.
        String login = LOGIN.formatted(USER, password) + accepting(USER, password) + ";";
        settings.put("listener.security.protocol.map", "CLIENT:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT");
        settings.put("sasl.enabled.mechanisms", "PLAIN");
        settings.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
        settings.put("sasl.mechanism.controller.protocol", "PLAIN");
        settings.put("listener.name.client.plain.sasl.jaas.config", login);
        settings.put("listener.name.controller.plain.sasl.jaas.config", login);

        // With no replica to lean on, the disk must have a record before it is acknowledged.
        settings.put("log.flush.interval.messages", "1");
        settings.put("auto.create.topics.enable", "false");
        settings.put("offsets.topic.replication.factor", "1");
        settings.put("offsets.topic.num.partitions", "1");
        // The store's offsets say which requests are judged. They must outlast any time for which it is stopped.
        settings.put("offsets.retention.minutes", Integer.toString(Integer.MAX_VALUE));
        settings.put("transaction.state.log.replication.factor", "1");
        settings.put("transaction.state.log.min.isr", "1");
        settings.put("transaction.state.log.num.partitions", "1");
        settings.put("share.coordinator.state.topic.replication.factor", "1");
        settings.put("share.coordinator.state.topic.min.isr", "1");

        // A start after a crash reads the segments past the last checkpoint, and both coordinators' topics, in full.
        settings.put("log.segment.bytes", Integer.toString(64 << 20));
        settings.put("log.flush.offset.checkpoint.interval.ms", "2000");
        settings.put("offsets.topic.segment.bytes", Integer.toString(4 << 20));
        settings.put("transaction.state.log.segment.bytes", Integer.toString(4 << 20));
        // Nobody could take its partitions over, and it must not lose them while it runs: see StaleRegistration.
        settings.put("broker.session.timeout.ms", Integer.toString(Integer.MAX_VALUE));
        settings.put("controlled.shutdown.enable", "false");
        settings.put("broker.heartbeat.interval.ms", "200");

        settings.put("group.initial.rebalance.delay.ms", "0");
        settings.put("group.min.session.timeout.ms", "1000");
        settings.put("controller.quorum.append.linger.ms", "0");
        // A transaction that follows another at once waits this long whenever the last one's markers are not written
        // yet.
        settings.put("add.partitions.to.txn.retry.backoff.ms", "2");
        settings.put("transaction.abort.timed.out.transaction.cleanup.interval.ms", "1000");
        settings.put("log.cleaner.dedupe.buffer.size", Integer.toString(16 << 20));
        settings.put("log.retention.check.interval.ms", "1000");
        settings.put("log.initial.task.delay.ms", "1000");
        // More threads than cores only make each request wake another one.
        int cores = Runtime.getRuntime().availableProcessors();
        settings.put("num.network.threads", Integer.toString(Math.min(3, Math.max(1, cores / 2))));
        settings.put("num.io.threads", Integer.toString(Math.min(8, cores + 2)));
        settings.put("socket.send.buffer.bytes", "-1");
        settings.put("socket.receive.buffer.bytes", "-1");
        return settings;
    }
}
