package dev.meshkeep.lab.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** The simulation, run on a copy of the code in which one piece of one source file is replaced. */
record Mutant(String mechanism, String className, String piece, String replacement) {
    private static final Map<String, String> MODULES = Map.of(
            "checkpoint",
            "checkpoint-streams",
            "history",
            "history",
            "worker",
            "worker-agent",
            "orchestrator",
            "orchestrator",
            "sidecar",
            "sidecar",
            "testkit",
            "test-kit");

    /** The first violation among some seeds, after its seed. That seed must pass on the real code, or it proves nothing. */
    Optional<String> firstViolation(Path folder, LongStream seeds) throws IOException, ReflectiveOperationException {
        String area = className.substring(0, className.indexOf('.'));
        compile(folder, area);
        Class<?> simulation = mechanism.startsWith(SidecarMutants.PREFIX) ? SidecarSimulation.class : Simulation.class;
        try (URLClassLoader loader = loader(folder, area)) {
            Method run = loader.loadClass(simulation.getName()).getMethod("run", long.class);
            for (long seed : seeds.toArray()) {
                Optional<?> violation = violationOf(run, seed);
                if (violation.filter(Mutant::namesAGuarantee).isEmpty()) continue;
                assertThat(violationOf(simulation.getMethod("run", long.class), seed))
                        .as("seed %d on the real code", seed)
                        .isEmpty();
                return Optional.of("seed " + seed + ", " + violation.get());
            }
        }
        return Optional.empty();
    }

    private static Optional<?> violationOf(Method run, long seed) throws ReflectiveOperationException {
        Object outcome = run.invoke(null, seed);
        return (Optional<?>) outcome.getClass().getMethod("violation").invoke(outcome);
    }

    /** A mutant may also just throw, which shows less. */
    private static boolean namesAGuarantee(Object violation) {
        return Stream.of(Guarantee.values())
                .anyMatch(guarantee -> violation.toString().contains(guarantee + ":"));
    }

    private void compile(Path folder, String area) throws IOException {
        Path original =
                Path.of("..", MODULES.get(area), "src/main/java/dev/meshkeep", className.replace('.', '/') + ".java");
        String source = Files.readString(original);
        assertThat(source).as("the source of %s", className).containsOnlyOnce(piece);
        Path changed = Files.writeString(folder.resolve(original.getFileName()), source.replace(piece, replacement));
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-d", folder.toString(), changed.toString());
        assertThat(status).as("the compiler's status").isZero();
    }

    /** Loads afresh only what depends on the changed area, so that the rest stays compiled by the JIT. */
    private static URLClassLoader loader(Path folder, String area) throws IOException {
        List<String> changed = List.of(area, area.equals("checkpoint") ? "history" : area, "testkit", "sidecar", "lab");
        ClassLoader parent = Mutant.class.getClassLoader();
        return new URLClassLoader(new URL[] {folder.toUri().toURL()}, null) {
            @Override
            public Enumeration<URL> findResources(String name) throws IOException {
                return parent.getResources(name);
            }

            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                if (changed.stream().noneMatch(own -> name.startsWith("dev.meshkeep." + own))) {
                    return parent.loadClass(name);
                }
                String file = name.replace('.', '/') + ".class";
                if (findResource(file) != null) return super.findClass(name);
                try (InputStream in = parent.getResourceAsStream(file)) {
                    byte[] bytes = in.readAllBytes();
                    return defineClass(name, bytes, 0, bytes.length);
                } catch (IOException e) {
                    throw new ClassNotFoundException(name, e);
                }
            }
        };
    }

    @Override
    public String toString() {
        return mechanism;
    }
}
