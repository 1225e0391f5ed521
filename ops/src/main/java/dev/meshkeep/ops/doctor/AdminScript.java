package dev.meshkeep.ops.doctor;

import dev.meshkeep.schemas.topics.Survey;
import dev.meshkeep.schemas.topics.TopicSpec;
import java.util.stream.Collectors;

/** Commands of Kafka's own tools, for an administrator to paste into a shell. */
record AdminScript(String bootstrapServers) {
    String create(TopicSpec topic) {
        String settings = topic.settings().entrySet().stream()
                .map(setting -> " --config " + setting)
                .collect(Collectors.joining());
        return command(
                "topics",
                "--create --topic %s --partitions %s --replication-factor %s%s"
                        .formatted(topic.name(), topic.partitions(), topic.replicas(), settings));
    }

    String mend(Survey.Drift drift) {
        return command(
                "configs",
                "--alter --topic %s --add-config %s=%s".formatted(drift.topic(), drift.key(), drift.wanted()));
    }

    String grant(Acl acl) {
        return command("acls", acl.arguments());
    }

    static String quote(String word) {
        return word.matches("[\\w.:,=@/-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    private String command(String tool, String arguments) {
        return "kafka-%s.sh --bootstrap-server %s --command-config admin.properties %s"
                .formatted(tool, quote(bootstrapServers), arguments);
    }
}
