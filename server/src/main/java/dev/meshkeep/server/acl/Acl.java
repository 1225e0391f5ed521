package dev.meshkeep.server.acl;

import static org.apache.kafka.common.acl.AclOperation.DELETE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;
import static org.apache.kafka.common.resource.PatternType.LITERAL;
import static org.apache.kafka.common.resource.PatternType.PREFIXED;
import static org.apache.kafka.common.resource.ResourceType.GROUP;
import static org.apache.kafka.common.resource.ResourceType.TOPIC;
import static org.apache.kafka.common.resource.ResourceType.TRANSACTIONAL_ID;

import dev.meshkeep.schemas.Topics;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** What one principal must be allowed on one resource. Reading or writing implies describing. */
public record Acl(
        String principal, ResourceType resource, String name, PatternType pattern, List<AclOperation> operations) {
    public static List<Acl> ofService(String principal, Topics topics) {
        List<Acl> acls = new ArrayList<>();
        for (String topic : topics.all()) {
            acls.add(new Acl(
                    principal,
                    TOPIC,
                    topic,
                    LITERAL,
                    // The service trims the requests that it has judged, and old replies.
                    topic.equals(topics.checkpoints()) || topic.equals(topics.replies())
                            ? List.of(READ, WRITE, DESCRIBE_CONFIGS, DELETE)
                            : List.of(READ, WRITE, DESCRIBE_CONFIGS)));
        }
        acls.add(new Acl(principal, GROUP, topics.mesh(), LITERAL, List.of(READ)));
        acls.add(new Acl(principal, GROUP, topics.mesh() + "-", PREFIXED, List.of(READ)));

        acls.add(new Acl(principal, TRANSACTIONAL_ID, topics.mesh() + "-", PREFIXED, List.of(WRITE)));
        return acls;
    }

    public static List<Acl> ofWorker(String principal, Topics topics) {
        return List.of(
                new Acl(principal, TOPIC, topics.checkpoints(), LITERAL, List.of(WRITE)),
                new Acl(principal, TOPIC, topics.telemetry(), LITERAL, List.of(WRITE)),
                new Acl(principal, TOPIC, topics.replies(), LITERAL, List.of(READ)),
                new Acl(principal, TOPIC, topics.assignments(), LITERAL, List.of(READ)),
                new Acl(principal, TOPIC, topics.layout(), LITERAL, List.of(READ)));
    }

    /** It in the terms of Kafka's admin client. */
    public Stream<AclBinding> bindings() {
        return operations.stream()
                .map(operation -> new AclBinding(
                        new ResourcePattern(resource, name, pattern),
                        new AccessControlEntry(principal, "*", operation, AclPermissionType.ALLOW)));
    }
}
