package dev.meshkeep.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.embedded.EmbeddedBroker;
import dev.meshkeep.embedded.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.common.utils.internals.Exit;
import org.apache.kafka.tools.AclCommand;
import org.apache.kafka.tools.TopicCommand;

/** A broker as a managed cluster is: TLS, a login for each principal, and nothing allowed without an ACL. */
final class GuardedBroker implements AutoCloseable {
    static final String SERVICE = "studio-service";
    static final String WORKER = "studio-worker";

    private static final String ADMINISTRATOR = "meshkeep";
    private static final String LOGIN =
            "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"%s\" password=\"%s\"";

    private final Map<String, String> passwords =
            Map.of(ADMINISTRATOR, Secrets.generate(), SERVICE, Secrets.generate(), WORKER, Secrets.generate());
    private final Certificate certificate;
    private final EmbeddedBroker broker;
    private final Path adminProperties;

    GuardedBroker(Path folder, Certificate certificate) throws IOException {
        this.certificate = certificate;
        String users = passwords.entrySet().stream()
                .map(user -> " user_%s=\"%s\"".formatted(user.getKey(), user.getValue()))
                .collect(Collectors.joining());
        Map<String, String> settings = new HashMap<>(trust());
        settings.put("ssl.keystore.location", certificate.file().toString());
        settings.put("ssl.keystore.password", certificate.password());
        settings.put("listener.security.protocol.map", "CLIENT:SASL_SSL,CONTROLLER:SASL_SSL");
        settings.put("listener.name.client.plain.sasl.jaas.config", login(ADMINISTRATOR) + users + ";");
        settings.put("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
        settings.put("super.users", "User:" + ADMINISTRATOR);
        broker = EmbeddedBroker.on(folder.resolve("kafka"))
                .password(passwords.get(ADMINISTRATOR))
                .set(settings)
                .start();
        adminProperties = write(folder.resolve("admin.properties"), clientOf(ADMINISTRATOR));
    }

    static Path write(Path file, Map<String, String> settings) throws IOException {
        return Files.write(
                file, settings.entrySet().stream().map(Object::toString).toList());
    }

    List<String> passwords() {
        return List.copyOf(passwords.values());
    }

    Map<String, String> clientOf(String user) {
        Map<String, String> client = new HashMap<>(broker.clientProperties());
        client.putAll(trust());
        client.put("security.protocol", "SASL_SSL");
        client.put("sasl.jaas.config", login(user) + ";");
        return client;
    }

    /** Runs a line that doctor printed, with Kafka's own tool, as the administrator. */
    void administer(String line) {
        List<String> words = List.of(
                line.replace("admin.properties", adminProperties.toString()).split(" "));
        String[] arguments = words.subList(1, words.size()).toArray(String[]::new);
        List<Integer> exits = new ArrayList<>();
        Exit.setExitProcedure((code, message) -> exits.add(code));
        try {
            switch (words.get(0)) {
                case "kafka-acls.sh" -> AclCommand.main(arguments);
                case "kafka-topics.sh" -> TopicCommand.main(arguments);
                default -> throw new AssertionError("a new cluster should not need " + line);
            }
        } finally {
            Exit.resetExitProcedure();
        }
        assertThat(exits).as("the exit codes of %s", line).allMatch(code -> code == 0);
    }

    private Map<String, String> trust() {
        return Map.of(
                "ssl.truststore.location",
                certificate.file().toString(),
                "ssl.truststore.password",
                certificate.password());
    }

    private String login(String user) {
        return LOGIN.formatted(user, passwords.get(user));
    }

    @Override
    public void close() {
        broker.close();
    }
}
