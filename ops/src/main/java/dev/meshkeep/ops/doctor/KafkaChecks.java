package dev.meshkeep.ops.doctor;

import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.topics.Answers;
import dev.meshkeep.schemas.topics.Survey;
import dev.meshkeep.schemas.topics.TopicOptions;
import dev.meshkeep.schemas.topics.TopicSpec;
import dev.meshkeep.schemas.wire.SchemaRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.errors.AuthorizationException;

/** Checks the brokers, the ACLs and the topics, and gathers the commands that would put them right. */
final class KafkaChecks {
    private final MeshConfig config;
    private final TopicOptions options;
    private final AdminScript script;
    private final List<Finding> findings = new ArrayList<>();
    private final List<String> commands = new ArrayList<>();

    KafkaChecks(MeshConfig config, TopicOptions options, AdminScript script) {
        this.config = config;
        this.options = options;
        this.script = script;
    }

    List<Finding> findings() {
        return findings;
    }

    List<String> commands() {
        return commands;
    }

    /** Returns whether the service has the ACLs that it needs. */
    boolean run(List<Acl> needed, Duration sample) {
        try (Admin admin = config.admin()) {
            int brokers = Answers.await(admin.describeCluster().nodes()).size();
            findings.add(
                    brokers >= 3
                            ? Finding.ok("brokers", brokers + " are up")
                            : Finding.warning("brokers", brokers + " up; it takes 3 to lose one and run on"));
            List<Acl> lacking = AclCheck.lacking(admin, needed);
            findings.add(
                    lacking.isEmpty()
                            ? Finding.ok("acls", "this client may do what the service needs")
                            : Finding.problem(
                                    "acls",
                                    "this client lacks %d of the service's %d ACLs, first on %s"
                                            .formatted(
                                                    lacking.size(),
                                                    needed.size(),
                                                    lacking.get(0).name())));
            try {
                checkTopics(Survey.take(admin, config, options), sample);
            } catch (AuthorizationException denied) {
                findings.add(Finding.problem("topics", "this client may not look at them"));
                options.topicsFor(config.topics(), brokers).forEach(topic -> commands.add(script.create(topic)));
            }
            return lacking.isEmpty();
        }
    }

    private void checkTopics(Survey survey, Duration sample) {
        int before = findings.size();
        List<String> refusals = survey.refusals(options, config.settings().containsKey(SchemaRegistry.URL));
        refusals.forEach(refusal -> findings.add(Finding.problem("topics", refusal)));
        if (refusals.isEmpty() && !survey.missing().isEmpty()) {
            findings.add(Finding.warning(
                    "topics",
                    "%d are missing; start creates them if it may"
                            .formatted(survey.missing().size())));
            survey.missing().forEach(topic -> commands.add(script.create(topic)));
        }
        for (Survey.Drift drift : survey.drift()) {
            findings.add(Finding.problem("topics", drift.toString()));
            commands.add(script.mend(drift));
        }
        for (TopicSpec topic : survey.wanted()) {
            TopicDescription actual = survey.found().get(topic.name());
            if (actual != null
                    && actual.partitions().stream()
                            .anyMatch(p -> p.isr().size() < p.replicas().size())) {
                findings.add(Finding.warning("topics", topic.name() + " has replicas that are out of sync"));
            }
            if (topic.replicas() < Math.min(3, survey.brokers())) {
                findings.add(Finding.warning(
                        "topics", "%s has a replication factor of %d".formatted(topic.name(), topic.replicas())));
            }
        }
        if (findings.size() == before) {
            findings.add(Finding.ok(
                    "topics",
                    "all %d are as they should be, with %d partitions"
                            .formatted(survey.found().size(), survey.partitions())));
        }
        survey.wanted().stream()
                .filter(topic -> topic.name().equals(config.topics().entities())
                        && !survey.missing().contains(topic))
                .forEach(entities -> findings.add(
                        DiskEstimate.sample(config, entities, sample).finding(options.historyWindow())));
    }
}
