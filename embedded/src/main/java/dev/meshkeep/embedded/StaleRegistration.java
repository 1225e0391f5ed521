package dev.meshkeep.embedded;

import dev.meshkeep.transport.Retry;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import kafka.server.ControllerServer;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.controller.ControllerRequestContext;
import org.apache.kafka.metadata.KRaftMetadataCache;
import scala.Option;

/**
 * Removes the registration that a lone broker had before, while only its controller runs.
 *
 * <p>Kafka 4.3 and 4.4 take a partition without a leader for a deleted one, and finish a transaction without writing its
 * marker there (KAFKA-20734). The transaction then stays open for good, and nothing after it can be read. A broker that
 * starts on its old registration leads everything, resumes the commits that a crash cut short, and loses its partitions in
 * the midst of that. This way it has none until it gets them all at once.
 *
 * <p>Kafka 4.2 has no such fault, but cannot read the metadata log of a folder that 4.4 has written.
 */
final class StaleRegistration {
    private static final Retry PATIENTLY = Retry.every(Duration.ofMillis(1)).within(Duration.ofMinutes(1));

    private StaleRegistration() {}

    /** Starts the controller, which the server's own start then leaves as it is. */
    static void remove(KafkaRaftServer server, int nodeId) {
        ControllerServer controller = controllerOf(server);
        controller.startup();
        KRaftMetadataCache metadata = controller.metadataCache();
        await(() -> !metadata.currentImage().isEmpty());
        BooleanSupplier isOver = () -> metadata.currentImage().cluster().broker(nodeId) == null;
        if (isOver.getAsBoolean()) return;
        var context =
                new ControllerRequestContext(new RequestHeaderData(), KafkaPrincipal.ANONYMOUS, OptionalLong.empty());
        await(() -> controller.controller().isActive());
        controller.controller().unregisterBroker(context, nodeId).join();
        await(isOver);
    }

    private static ControllerServer controllerOf(KafkaRaftServer server) {
        try {
            Method getter = KafkaRaftServer.class.getDeclaredMethod("controller");
            getter.setAccessible(true);
            return (ControllerServer) ((Option<?>) getter.invoke(server)).get();
        } catch (ReflectiveOperationException e) {
            throw new KafkaException("this version of Kafka cannot be embedded", e);
        }
    }

    private static void await(BooleanSupplier condition) {
        if (!PATIENTLY.until(condition)) throw new KafkaException("its controller did not get ready");
    }
}
