package dev.meshkeep.ops.doctor;

import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.kafka.KafkaFutures;
import dev.meshkeep.schemas.topics.Survey;
import dev.meshkeep.schemas.topics.TopicDryRun;
import dev.meshkeep.schemas.topics.TopicOptions;
import dev.meshkeep.schemas.topics.TopicSpec;
import dev.meshkeep.schemas.wire.SchemaRegistry;
import dev.meshkeep.server.acl.Acl;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.errors.AuthorizationException;

/** Checks the brokers, the ACLs and the topics, and gathers the commands that would put them right. */
final class KafkaChecks {
    private static final String HISTORY =
            "; history, rollback and erasure go by what Kafka does, not by history-window";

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

    /**
     * Returns whether the service has the ACLs that it needs.
     *
     * @param embedded whether the broker is the one that {@code meshkeep start} runs
     */
    boolean run(List<Acl> needed, boolean embedded, Duration sample) {
        try (Admin admin = config.admin()) {
            int brokers = KafkaFutures.await(admin.describeCluster().nodes()).size();
            findings.add(
                    brokers >= 3
                            ? Finding.ok("brokers", brokers + " are up")
                            : Finding.warning("brokers", brokers + " up; it takes 3 to lose one and run on"));
            BrokerChecks cluster = new BrokerChecks(admin, script, findings::add, commands::add);
            cluster.checkVersion(embedded);
            cluster.checkSettings();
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
                checkTopics(admin, Survey.take(admin, config, options), sample);
            } catch (AuthorizationException denied) {
                findings.add(Finding.problem("topics", "this client may not look at them"));
                options.topicsFor(config.topics(), brokers)
                        .forEach(topic -> commands.add(script.create(topic, topic.settings())));
            }
            return lacking.isEmpty();
        }
    }

    private void checkTopics(Admin admin, Survey survey, Duration sample) {
        int before = findings.size();
        List<String> refusals = survey.refusals(options, config.settings().containsKey(SchemaRegistry.URL));
        refusals.forEach(refusal -> findings.add(Finding.problem("topics", refusal)));
        if (refusals.isEmpty() && !survey.missing().isEmpty()) {
            checkCreation(admin, survey.missing());
        }
        for (Survey.Drift drift : survey.drift()) {
            findings.add(Finding.problem("topics", drift.toString()));
            commands.add(script.mend(drift));
        }
        for (Survey.Drift drift : survey.historyDrift()) {
            findings.add(Finding.warning("history", drift + HISTORY));
            if (drift.actual().isPresent()) commands.add(script.mend(drift));
        }
        if (!survey.unreported().isEmpty()) {
            findings.add(Finding.warning(
                    "topics",
                    "the brokers report no %s, so it is up to them to lose no acknowledged write"
                            .formatted(String.join(", ", survey.unreported()))));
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

    private void checkCreation(Admin admin, List<TopicSpec> missing) {
        List<TopicDryRun> trials;
        try {
            trials = missing.stream().map(topic -> TopicDryRun.of(admin, topic)).toList();
        } catch (AuthorizationException denied) {
            findings.add(Finding.problem(
                    "topics", "%d are missing, and this client may not create them".formatted(missing.size())));
            missing.forEach(topic -> commands.add(script.create(topic, topic.settings())));
            return;
        }
        List<String> obstacles =
                trials.stream().flatMap(trial -> trial.obstacle().stream()).toList();
        obstacles.forEach(obstacle -> findings.add(Finding.problem("topics", obstacle)));
        if (!obstacles.isEmpty()) return;
        Set<String> refused = new TreeSet<>();
        for (TopicDryRun trial : trials) {
            commands.add(script.create(trial.topic(), trial.accepted()));
            trial.refused().forEach((key, reason) -> {
                refused.add(key);
                if (trial.topic().history().containsKey(key)) {
                    findings.add(Finding.warning("history", "Kafka refuses %s (%s)%s".formatted(key, reason, HISTORY)));
                }
            });
        }
        findings.add(Finding.warning(
                "topics",
                "%d are missing, and start will create them%s"
                        .formatted(
                                missing.size(),
                                refused.isEmpty() ? "" : " with Kafka's own " + String.join(", ", refused))));
    }
}
