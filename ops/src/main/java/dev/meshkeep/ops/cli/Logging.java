package dev.meshkeep.ops.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.spi.ContextAwareBase;
import java.util.stream.Stream;

/**
 * Logs to standard error. It is code and not XML because parsing XML would double the time of a short command. A
 * Logback file of the user's own takes its place.
 */
public final class Logging extends ContextAwareBase implements Configurator {
    private static final String LEVEL = System.getenv().getOrDefault("MESHKEEP_LOG", "");

    static boolean isDebug() {
        return LEVEL.equalsIgnoreCase("debug");
    }

    @Override
    public ExecutionStatus configure(LoggerContext logs) {
        if (System.getProperty("logback.configurationFile") != null
                || Stream.of("/logback.xml", "/logback-test.xml").anyMatch(f -> Logging.class.getResource(f) != null)) {
            return ExecutionStatus.INVOKE_NEXT_IF_ANY;
        }
        PatternLayoutEncoder encoder = new PatternLayoutEncoder();
        encoder.setContext(logs);
        encoder.setCharset(UTF_8);
        encoder.setPattern(
                "%d{yyyy-MM-dd HH:mm:ss.SSS} %-5level %logger{0}: %msg%n%ex{" + (isDebug() ? "full}" : "short}"));
        encoder.start();
        ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
        console.setContext(logs);
        console.setTarget("System.err");
        console.setEncoder(encoder);
        console.start();

        Logger root = logs.getLogger(Logger.ROOT_LOGGER_NAME);
        root.addAppender(console);
        // Kafka warns of much that is routine, such as every attempt to reach a broker that is starting.
        root.setLevel(isDebug() ? Level.INFO : Level.ERROR);
        logs.getLogger("dev.meshkeep").setLevel(Level.toLevel(LEVEL, Level.INFO));
        // It logs a failure to start, and then throws it for us to report.
        logs.getLogger("io.javalin").setLevel(isDebug() ? Level.INFO : Level.OFF);
        // The broker logs an error for each partition that it is about to create.
        logs.getLogger("state.change.logger").setLevel(Level.OFF);
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }
}
