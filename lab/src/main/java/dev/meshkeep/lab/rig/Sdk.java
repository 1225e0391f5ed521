package dev.meshkeep.lab.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.schemas.settings.PropertiesFile;
import dev.meshkeep.server.errors.UserError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * An SDK of the checkout, as {@code sdks/drivers.properties} lists it.
 *
 * @param lab empty if it has no game for drills and benchmarks
 */
public record Sdk(
        String name, Path checkout, List<String> builder, List<String> driver, boolean isBasic, List<String> lab) {
    private static final String LIST = "sdks/drivers.properties";
    private static final Set<List<String>> BUILT = new HashSet<>();

    public static List<Sdk> all() {
        Path checkout = findCheckout();
        try {
            Map<String, String> listed = PropertiesFile.read(checkout.resolve(LIST));
            Function<String, List<String>> words = key ->
                    listed.containsKey(key) ? List.of(listed.get(key).strip().split(" +")) : List.of();
            return listed.keySet().stream()
                    .filter(key -> key.endsWith(".driver"))
                    .map(key -> key.substring(0, key.lastIndexOf('.')))
                    .sorted()
                    .map(name -> new Sdk(
                            name,
                            checkout,
                            words.apply(name + ".build"),
                            words.apply(name + ".driver"),
                            Boolean.parseBoolean(listed.get(name + ".basic")),
                            words.apply(name + ".lab")))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Sdk named(String name) {
        return all().stream()
                .filter(sdk -> sdk.name.equals(name))
                .findFirst()
                .orElseThrow(() -> new UserError("there is no SDK '%s', only %s"
                        .formatted(name, all().stream().map(Sdk::name).toList())));
    }

    /** Once in this JVM. */
    public Sdk build() {
        synchronized (BUILT) {
            if (builder.isEmpty() || BUILT.contains(builder)) return this;
            try {
                Process build = command(builder).redirectErrorStream(true).start();
                String said = new String(build.getInputStream().readAllBytes(), UTF_8);
                if (build.onExit().join().exitValue() != 0)
                    throw new UserError("%s failed:%n%s".formatted(String.join(" ", builder), said.strip()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            BUILT.add(builder);
            return this;
        }
    }

    /** Its game for drills and benchmarks. */
    public ProcessBuilder labCommand(List<String> arguments) {
        if (lab.isEmpty()) throw new UserError("the SDK %s has no game for drills and benchmarks".formatted(name));
        return command(Stream.concat(lab.stream(), arguments.stream()).toList());
    }

    public ProcessBuilder command(List<String> words) {
        return new ProcessBuilder(new ArrayList<>(words)).directory(checkout.toFile());
    }

    @Override
    public String toString() {
        return name;
    }

    /** The one that this class was built in, or else the one that the working directory is in. */
    private static Path findCheckout() {
        Path classes = Path.of(URI.create(
                Sdk.class.getProtectionDomain().getCodeSource().getLocation().toString()));
        return Stream.of(classes, Path.of("").toAbsolutePath())
                .flatMap(start -> Stream.iterate(start, Objects::nonNull, Path::getParent))
                .filter(folder -> Files.exists(folder.resolve(LIST)))
                .findFirst()
                .orElseThrow(
                        () -> new UserError("the SDKs are built from their sources, so run this inside a checkout"));
    }
}
