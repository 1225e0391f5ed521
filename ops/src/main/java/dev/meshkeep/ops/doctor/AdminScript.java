package dev.meshkeep.ops.doctor;

import dev.meshkeep.server.acl.Acl;

import dev.meshkeep.schemas.topics.Survey;
import dev.meshkeep.schemas.topics.TopicSpec;
import java.util.Map;
import java.util.stream.Collectors;

/** Commands of Kafka's own tools, for an administrator to paste into a shell. */
record AdminScript(String bootstrapServers) {
    String create(TopicSpec topic, Map<String, String> values) {
        String settings = values.entrySet().stream()
                .map(setting -> " --config " + setting)
                .collect(Collectors.joining());
        return command(
                "topics",
                "--create --topic %s --partitions %s --replication-factor %s%s"
                        .formatted(topic.name(), topic.partitions(), topic.replicas(), settings));
    }

    String mend(Survey.Drift drift) {
        return set(drift.topic(), drift.key(), drift.wanted());
    }

    String set(String topic, String key, String value) {
        return command("configs", "--alter --topic %s --add-config %s=%s".formatted(topic, key, value));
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
