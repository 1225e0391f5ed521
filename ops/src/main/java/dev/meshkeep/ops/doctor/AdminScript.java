package dev.meshkeep.ops.doctor;

import dev.meshkeep.schemas.topics.Survey;
import dev.meshkeep.schemas.topics.TopicSpec;
import dev.meshkeep.server.acl.Acl;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.PatternType;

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
        return command("acls", arguments(acl));
    }

    static String quote(String word) {
        return word.matches("[\\w.:,=@/-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    private String command(String tool, String arguments) {
        return "kafka-%s.sh --bootstrap-server %s --command-config admin.properties %s"
                .formatted(tool, quote(bootstrapServers), arguments);
    }

    /** The arguments with which kafka-acls.sh grants an ACL. */
    private static String arguments(Acl acl) {
        return "--add --allow-principal %s --%s %s%s %s"
                .formatted(
                        quote(acl.principal()),
                        acl.resource().name().toLowerCase(Locale.ROOT).replace('_', '-'),
                        acl.name(),
                        acl.pattern() == PatternType.PREFIXED ? " --resource-pattern-type prefixed" : "",
                        acl.operations().stream()
                                .map(operation -> "--operation " + spelling(operation))
                                .collect(Collectors.joining(" ")));
    }

    private static String spelling(AclOperation operation) {
        return Arrays.stream(operation.name().split("_"))
                .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
                .collect(Collectors.joining());
    }
}
