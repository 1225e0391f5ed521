package dev.meshkeep.lab.rig;

import dev.meshkeep.client.StoreClient;
import dev.meshkeep.embedded.Loopback;
import dev.meshkeep.ops.Main;
import dev.meshkeep.server.data.DataFolder;
import dev.meshkeep.server.settings.Keys;
import dev.meshkeep.server.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** An instance of the service, through any number of lives on one data folder and one pair of ports. */
public final class ServiceProcess {
    private final Rig rig;
    private final String name;
    private final DataFolder folder;
    private final List<String> arguments;
    private final List<String> jvmOptions;
    private final URI url;
    private final Duration workerTimeout;
    private final @Nullable String token;
    private CountDownLatch ready = new CountDownLatch(1);
    private Child child;

    ServiceProcess(Rig rig, String name, Map<String, String> given, List<String> jvmOptions) {
        this.jvmOptions = jvmOptions;
        this.rig = rig;
        this.name = name;
        Map<String, String> settings = new TreeMap<>(given);
        settings.putIfAbsent("data", rig.folder().resolve(name).toString());
        settings.putIfAbsent("port", Integer.toString(Loopback.freePort()));
        settings.putIfAbsent("kafka-port", Integer.toString(Loopback.freePort()));
        folder = new DataFolder(Path.of(Objects.requireNonNull(settings.get("data"))));
        String scheme = settings.containsKey("tls.keystore") ? "https" : "http";
        url = URI.create(
                "%s://%s:%s".formatted(scheme, settings.getOrDefault("host", Loopback.HOST), settings.get("port")));
        // In a file, because a command line shows its secrets to every user of the machine.
        StringBuilder text = new StringBuilder();
        settings.forEach((key, value) -> text.append(key + "=" + value.replace("\\", "\\\\") + "\n"));
        arguments = List.of(
                "start",
                "--config",
                rig.write(name + ".properties", text.toString()).toString());
        token = settings.get("token");
        workerTimeout = Settings.of(settings).get(Keys.WORKER_TIMEOUT);
        child = launch(ready);
    }

    /** Its current life, to kill, stop or pause. */
    public Child process() {
        return child;
    }

    /** Kills it if it runs, and starts it again without waiting. */
    public ServiceProcess restart() {
        child.kill();
        ready = new CountDownLatch(1);
        child = launch(ready);
        return this;
    }

    public boolean isReady() {
        return ready.getCount() == 0;
    }

    public ServiceProcess awaitReady() {
        rig.await(name + " to be ready", this::isReady);
        return this;
    }

    public DataFolder folder() {
        return folder;
    }

    public Duration workerTimeout() {
        return workerTimeout;
    }

    public URI url() {
        return url;
    }

    /** Known once it has been ready. */
    public String adminToken() {
        try {
            return token != null ? token : Files.readString(folder.token()).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public StoreClient store() {
        return StoreClient.of(url, adminToken());
    }

    private Child launch(CountDownLatch whenReady) {
        return rig.launch(name, jvmOptions, Main.class, arguments, line -> {
            if (line.startsWith("Meshkeep is ready")) whenReady.countDown();
        });
    }
}
