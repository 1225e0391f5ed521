package dev.meshkeep.lab.rig;

import dev.meshkeep.embedded.ChildJvm;
import dev.meshkeep.embedded.Loopback;
import dev.meshkeep.ops.Main;
import dev.meshkeep.sidecar.SidecarSettings;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A sidecar, through any number of lives at one address. */
public final class SidecarProcess {
    private final Rig rig;
    private final Map<String, String> environment;
    private final Function<String[], ProcessBuilder> meshkeep;
    private final Path clientProperties;
    private Child child;

    private SidecarProcess(
            Rig rig, Path clientProperties, String address, Function<String[], ProcessBuilder> meshkeep) {
        this.rig = rig;
        this.clientProperties = clientProperties;
        this.meshkeep = meshkeep;
        environment = Map.of(
                SidecarSettings.ADDRESS_VARIABLE,
                address,
                SidecarSettings.TOKEN_VARIABLE,
                UUID.randomUUID().toString());
        child = launch();
    }

    /** On TCP, in a JVM that starts quickly. */
    public static SidecarProcess onPort(Rig rig, Path clientProperties, int port) {
        return new SidecarProcess(
                rig, clientProperties, addressOf(port), words -> ChildJvm.command(Rig.SMALL_JVM, Main.class, words));
    }

    /** On a Unix socket, and through the script that users run, since that sets its memory. */
    public static SidecarProcess asShipped(Rig rig, Path clientProperties, Sdk sdk) {
        return new SidecarProcess(
                rig, clientProperties, rig.folder().resolve("sidecar.sock").toString(), words -> {
                    String classPath = Stream.of(
                                    System.getProperty("java.class.path").split(File.pathSeparator))
                            .map(entry -> Path.of(entry).toAbsolutePath().toString())
                            .collect(Collectors.joining(File.pathSeparator));
                    // Through env, since the rig takes every other variable of Meshkeep's away.
                    List<String> command = new ArrayList<>(List.of(
                            "env",
                            "MESHKEEP_CLASSPATH=" + classPath,
                            "JAVA_HOME=" + System.getProperty("java.home"),
                            "ops/src/dist/bin/meshkeep"));
                    command.addAll(List.of(words));
                    return sdk.command(command);
                });
    }

    public static String addressOf(int port) {
        return "tcp:%s:%d".formatted(Loopback.HOST, port);
    }

    /** What tells a game where it is. */
    public Map<String, String> environment() {
        return environment;
    }

    public Child process() {
        return child;
    }

    /** Kills it if it runs, and waits until it listens again. */
    public void restart() {
        child.kill();
        child = launch();
    }

    private Child launch() {
        CountDownLatch ready = new CountDownLatch(1);
        rig.setEnvironment("sidecar", environment);
        Child launched = rig.launch(
                "sidecar", meshkeep.apply(new String[] {"sidecar", "--client", clientProperties.toString()}), line -> {
                    if (line.startsWith("The sidecar")) ready.countDown();
                });
        rig.await("the sidecar to listen", () -> ready.getCount() == 0);
        return launched;
    }
}
