package dev.meshkeep.schemas.topics;

import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.kafka.KafkaFutures;
import dev.meshkeep.schemas.wire.PublishedSchemas;
import dev.meshkeep.transport.Retry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates the topics that a mesh lacks, and checks those that it has. Several processes may do so at once. */
public final class Provisioning {
    private static final Logger LOG = LoggerFactory.getLogger(Provisioning.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final Duration RETRY_INTERVAL = Duration.ofMillis(25);
    private static final String ASK = "; `meshkeep doctor` prints what an administrator must do";

    private Provisioning() {}

    /** Returns the topics once they are fit to run on, or throws a {@link KafkaException} that says why they are not. */
    public static Survey ensure(MeshConfig config, TopicOptions options) {
        boolean hasRegistry = config.settings().containsKey("schema-registry.url");
        try (Admin admin = config.admin()) {
            Survey survey = Survey.take(admin, config, options);
            refuseIfUnfit(survey, options, hasRegistry);
            if (!survey.missing().isEmpty()) {
                create(admin, survey.missing());
                survey = awaitCreated(admin, config, options);
                refuseIfUnfit(survey, options, hasRegistry);
            }
            List<Survey.Drift> drift = survey.drift();
            mend(admin, drift).ifPresent(reason -> {
                throw new KafkaException("%s (%s)%s".formatted(drift.get(0), reason, ASK));
            });
            mendHistory(admin, survey.historyDrift());
            MeshMetadata layout = new MeshMetadata(survey.partitions(), hasRegistry);
            if (!survey.layout().equals(Optional.of(layout))) {
                layout.write(config);
            }
            PublishedSchemas.publish(config);
            return survey;
        }
    }

    private static void refuseIfUnfit(Survey survey, TopicOptions options, boolean hasRegistry) {
        List<String> refusals = survey.refusals(options, hasRegistry);
        if (!refusals.isEmpty()) {
            throw new KafkaException(refusals.get(0));
        }
    }

    /** Creates none unless it can have all. */
    private static void create(Admin admin, List<TopicSpec> topics) {
        List<NewTopic> possible = new ArrayList<>();
        Set<String> leftOut = new TreeSet<>();
        for (TopicSpec topic : topics) {
            TopicDryRun trial = tryOut(admin, topic);
            if (trial.obstacle().isPresent())
                throw new KafkaException(trial.obstacle().get());
            possible.add(topic.toNewTopic(trial.accepted()));
            leftOut.addAll(trial.refused().keySet());
        }
        if (!leftOut.isEmpty()) LOG.info("Kafka refuses some values of {}; those topics get its own", leftOut);
        admin.createTopics(possible).values().forEach((topic, answer) -> {
            try {
                KafkaFutures.await(answer);
            } catch (TopicExistsException raced) {
                LOG.debug("another process created {}", topic);
            } catch (AuthorizationException | PolicyViolationException e) {
                throw cannotCreate(topic, e);
            }
        });
    }

    private static TopicDryRun tryOut(Admin admin, TopicSpec topic) {
        try {
            return TopicDryRun.of(admin, topic);
        } catch (AuthorizationException e) {
            throw cannotCreate(topic.name(), e);
        }
    }

    private static KafkaException cannotCreate(String topic, ApiException cause) {
        return new KafkaException("cannot create the topic %s (%s)%s".formatted(topic, cause.getMessage(), ASK));
    }

    /** Brokers learn of a new topic a moment after the controller has answered. */
    private static Survey awaitCreated(Admin admin, MeshConfig config, TopicOptions options) {
        Survey survey = Retry.every(RETRY_INTERVAL)
                .within(TIMEOUT)
                .until(
                        () -> Survey.take(admin, config, options),
                        taken -> taken.missing().isEmpty());
        if (survey.missing().isEmpty()) return survey;
        if (Thread.currentThread().isInterrupted())
            throw new InterruptException("the wait for the topics was interrupted");
        throw new TimeoutException("the topics of %s were created, but do not appear".formatted(config));
    }

    private static void mendHistory(Admin admin, List<Survey.Drift> drift) {
        // Together first, since Kafka wants the least lag below the greatest at every step.
        if (drift.stream().allMatch(setting -> setting.actual().isPresent())
                && mend(admin, drift).isEmpty()) return;
        for (Survey.Drift setting : drift) {
            if (setting.actual().isEmpty() || mend(admin, List.of(setting)).isPresent()) {
                LOG.warn("history-window is not in effect: {}", setting);
            }
        }
    }

    /** Gives the cluster's reason if it refuses. */
    private static Optional<String> mend(Admin admin, List<Survey.Drift> drift) {
        if (drift.isEmpty()) {
            return Optional.empty();
        }
        Map<ConfigResource, Collection<AlterConfigOp>> changes = drift.stream()
                .collect(Collectors.groupingBy(
                        setting -> Survey.resource(setting.topic()),
                        Collectors.collectingAndThen(
                                Collectors.mapping(Provisioning::correction, Collectors.toList()),
                                Collections::unmodifiableCollection)));
        try {
            KafkaFutures.await(admin.incrementalAlterConfigs(changes).all());
        } catch (ApiException e) {
            if (!(e instanceof AuthorizationException || TopicDryRun.isRefusal(e))) throw e;
            return Optional.of(String.valueOf(e.getMessage()));
        }
        drift.forEach(setting -> LOG.info(
                "changed {} of {} from {} to {}",
                setting.key(),
                setting.topic(),
                setting.actual().orElseThrow(),
                setting.wanted()));
        return Optional.empty();
    }

    private static AlterConfigOp correction(Survey.Drift setting) {
        return new AlterConfigOp(new ConfigEntry(setting.key(), setting.wanted()), AlterConfigOp.OpType.SET);
    }
}
