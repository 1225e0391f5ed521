package dev.meshkeep.server.service;

import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.wire.SchemaRegistry;
import dev.meshkeep.server.data.HeldFolder;
import dev.meshkeep.server.settings.Keys;
import dev.meshkeep.server.settings.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.slf4j.LoggerFactory;

/** The files with which others connect: one for workers, and one with the service's rights for an operator's tools. */
final class ClientProperties {
    private static final String LOGIN = "sasl.jaas.config";
    private static final Pattern OURS = Pattern.compile("(meshkeep|cache)\\..*|schema-registry\\.(url|auto-register)");
    private static final Pattern IDENTITY = Pattern.compile(
            "sasl\\.jaas\\.config|ssl\\.key(store)?\\..*|sasl\\.oauthbearer\\.(client\\.credentials|assertion)\\..*");

    private ClientProperties() {}

    /** @param workerLogin the workers' {@code sasl.jaas.config}, if it is known */
    static void write(HeldFolder folder, MeshConfig service, Optional<String> workerLogin, Settings settings)
            throws IOException {
        folder.write(
                folder.paths().adminProperties(),
                text("It has the service's rights: keep it from workers.", service.settings()));
        Map<String, String> worker = new HashMap<>(service.settings());
        worker.keySet().removeIf(key -> !isForWorkers(key));
        workerLogin.ifPresent(login -> worker.put(LOGIN, login));
        settings.find(Keys.WORKER_REGISTRY_USER).ifPresent(user -> worker.put(SchemaRegistry.USER, user));
        settings.find(Keys.WORKER_REGISTRY_PASSWORD)
                .ifPresent(password -> worker.put(SchemaRegistry.PASSWORD, password));
        boolean lacksLogin =
                workerLogin.isEmpty() && service.settings().keySet().stream().anyMatch(IDENTITY.asMatchPredicate());
        List<String> lacking = new ArrayList<>();
        if (lacksLogin)
            lacking.add("It has no Kafka login: set worker-jaas-config, or add the workers' own to a copy.");
        if (service.settings().containsKey(SchemaRegistry.USER) && !worker.containsKey(SchemaRegistry.USER))
            lacking.add(
                    "It has no login to the schema registry: set worker-registry-user and worker-registry-password.");
        lacking.forEach(remark ->
                LoggerFactory.getLogger(ClientProperties.class).info("Writing client.properties. {}", remark));
        folder.write(
                folder.paths().clientProperties(),
                text(lacking.isEmpty() ? "It is for workers." : String.join("\n# ", lacking), worker));
    }

    /** A key that Kafka's clients do not know is a plug-in's, and may be its secret. */
    private static boolean isForWorkers(String key) {
        boolean isKafkas = ProducerConfig.configNames().contains(key)
                || ConsumerConfig.configNames().contains(key);
        return isKafkas ? !IDENTITY.matcher(key).matches() : OURS.matcher(key).matches();
    }

    private static String text(String remark, Map<String, String> settings) {
        StringBuilder text =
                new StringBuilder("# Written by meshkeep at each start. It holds secrets.\n# " + remark + "\n");
        // Properties.store would escape every ':' and '=', which tools that are not in Java take literally.
        new TreeMap<>(settings)
                .forEach((key, value) ->
                        text.append(key + "=" + value.replace("\\", "\\\\").replace("\n", "\\n") + "\n"));
        return text.toString();
    }
}
