package dev.meshkeep.schemas.topics;

import dev.meshkeep.schemas.MeshConfig;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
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
            mend(admin, survey.drift());
            Layout layout = new Layout(survey.partitions(), hasRegistry);
            if (!survey.layout().equals(Optional.of(layout))) {
                layout.write(config);
            }
            return survey;
        }
    }

    private static void refuseIfUnfit(Survey survey, TopicOptions options, boolean hasRegistry) {
        List<String> refusals = survey.refusals(options, hasRegistry);
        if (!refusals.isEmpty()) {
            throw new KafkaException(refusals.get(0));
        }
    }

    private static void create(Admin admin, List<TopicSpec> topics) {
        admin.createTopics(topics.stream().map(TopicSpec::toNewTopic).toList())
                .values()
                .forEach((topic, answer) -> {
                    try {
                        Answers.await(answer);
                    } catch (TopicExistsException raced) {
                        LOG.debug("another process created {}", topic);
                    } catch (AuthorizationException | PolicyViolationException e) {
                        throw new KafkaException(
                                "cannot create the topic %s (%s)%s".formatted(topic, e.getMessage(), ASK));
                    }
                });
    }

    /** Brokers learn of a new topic a moment after the controller has answered. */
    private static Survey awaitCreated(Admin admin, MeshConfig config, TopicOptions options) {
        long start = System.nanoTime();
        while (System.nanoTime() - start < TIMEOUT.toNanos()) {
            Survey survey = Survey.take(admin, config, options);
            if (survey.missing().isEmpty()) {
                return survey;
            }
            LockSupport.parkNanos(RETRY_INTERVAL.toNanos());
        }
        throw new TimeoutException("the topics of %s were created, but do not appear".formatted(config));
    }

    private static void mend(Admin admin, List<Survey.Drift> drift) {
        if (drift.isEmpty()) {
            return;
        }
        Map<ConfigResource, Collection<AlterConfigOp>> changes = drift.stream()
                .collect(Collectors.groupingBy(
                        setting -> Survey.resource(setting.topic()),
                        Collectors.collectingAndThen(
                                Collectors.mapping(Provisioning::correction, Collectors.toList()),
                                Collections::unmodifiableCollection)));
        try {
            Answers.await(admin.incrementalAlterConfigs(changes).all());
        } catch (AuthorizationException | PolicyViolationException e) {
            throw new KafkaException(drift.get(0) + ASK);
        }
        drift.forEach(setting -> LOG.info(
                "changed {} of {} from {} to {}", setting.key(), setting.topic(), setting.actual(), setting.wanted()));
    }

    private static AlterConfigOp correction(Survey.Drift setting) {
        return new AlterConfigOp(new ConfigEntry(setting.key(), setting.wanted()), AlterConfigOp.OpType.SET);
    }
}
