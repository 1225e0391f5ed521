package dev.meshkeep.it;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.ArchRule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("dev.meshkeep");

    private static final Pattern EFFECT = Pattern.compile(String.join(
            "|",
            "java\\.io\\.(File|RandomAccess|Console).*",
            "(java\\.(net|sql|nio\\.file|nio\\.channels)|org\\.(apache\\.kafka|rocksdb|eclipse\\.jetty)|io\\.javalin)\\..*",
            "dev\\.meshkeep\\.transport\\..*",
            "java\\.lang\\.(Runtime|ProcessBuilder)\\..*",
            "java\\.lang\\.System\\.(?!arraycopy|lineSeparator|identityHashCode).*",
            "java\\.time\\.(Clock\\..*|\\w+\\.now)",
            "java\\.lang\\.Thread\\.(?!currentThread|isAlive|getName|equals|interrupt).*",
            "java\\.util\\.(Timer\\..*|concurrent\\.(Executors|ForkJoinPool|ThreadLocalRandom|locks\\.LockSupport)\\..*)",
            "java\\.util\\.concurrent\\.CompletableFuture\\.(\\w+Async|join|get|orTimeout|completeOnTimeout)",
            "java\\..*\\.(parallel|parallelStream|randomUUID)|java\\.lang\\.Math\\.random",
            "java\\.(util\\.(Splittable)?Random|security\\.SecureRandom)\\.<init>"));

    private static boolean hasEffect(JavaAccess<?> access) {
        return EFFECT.matcher(access.getTargetOwner().getName() + "." + access.getName())
                .matches();
    }

    @ParameterizedTest
    @ValueSource(strings = {"checkpoint.rule", "orchestrator.planner", "orchestrator.mesh", "worker.internal", "query"})
    void aDeciderHasNoIoClockThreadOrRandomnessOfItsOwn(String decider) {
        isPure("dev.meshkeep." + decider).check(PRODUCT);
    }

    @Test
    void thatRuleNoticesEachOfThem() {
        JavaClasses impure = new ClassFileImporter().importClasses(Impure.class);
        assertThat(isPure("dev.meshkeep.it").evaluate(impure).getFailureReport().toString())
                .contains("Files.size", "System.nanoTime", "Instant.now", "Thread.start", "runAsync", "Random.<init>");
    }

    @ParameterizedTest(name = "{0} uses none of {1}")
    @CsvSource(delimiter = '|', textBlock = """
            schemas state space  | worker checkpoint orchestrator cache embedded ops
            cache                | schemas worker checkpoint orchestrator embedded ops
            worker               | checkpoint orchestrator embedded ops
            checkpoint           | worker orchestrator cache embedded ops
            orchestrator         | worker embedded ops
            checkpoint.rule      | checkpoint.store checkpoint.service checkpoint.query checkpoint.request schemas.wire
            orchestrator.planner | orchestrator.mesh orchestrator.service server checkpoint
            orchestrator.mesh    | orchestrator.service server checkpoint schemas.wire
            worker.internal      | worker.kafka schemas.wire
            ops junit server     | worker.internal
            sidecar              | worker.internal
            sidecar.game         | worker.kafka worker.link
            ops.demo lab.demo    | worker.type worker.link worker.kafka
            """)
    void modulesKeepToTheirSide(String users, String used) {
        noClasses()
                .that()
                .resideInAnyPackage(ours(users))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(ours(used))
                .check(PRODUCT);
    }

    @ParameterizedTest(name = "{0} uses only {1}")
    @CsvSource(delimiter = '|', textBlock = """
            transport              | transport
            schemas state space    | schemas
            query                  | schemas state
            embedded               | embedded
            cache                  | cache
            client checkpoint.read | schemas query
            worker                 | schemas state space query cache
            checkpoint             | schemas state space query
            orchestrator           | schemas state space query checkpoint
            history                | schemas state space query checkpoint
            server                 | schemas state space query checkpoint orchestrator history client cache embedded
            testkit                | schemas state space query checkpoint orchestrator worker cache
            junit                  | schemas server embedded
            sidecar                | schemas state space query worker cache
            ops                    | schemas state space query checkpoint orchestrator history client cache embedded server worker sidecar
            """)
    void aModuleUsesOnlyThoseBelowIt(String module, String below) {
        noClasses()
                .that()
                .resideInAnyPackage(ours(module))
                .should()
                .dependOnClassesThat(resideInAPackage("dev.meshkeep..")
                        .and(resideOutsideOfPackages(ours(module + " transport " + below))))
                .check(PRODUCT);
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("dev.meshkeep.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void onlyTransportSendsWithAnHttpClientOrUsesFailsafe() {
        noClasses()
                .that()
                .resideOutsideOfPackages(ours("transport"))
                .should()
                .accessTargetWhere(describe(
                        "it belongs to HttpClient or Failsafe",
                        access -> access.getTargetOwner()
                                .getName()
                                .matches("java\\.net\\.http\\.HttpClient|dev\\.failsafe\\..*")))
                .check(PRODUCT);
    }

    @Test
    void aBackendNeedsNoKafka() {
        noClasses()
                .that()
                .resideInAnyPackage(ours("client checkpoint.read"))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.kafka..")
                .check(PRODUCT);
    }

    @Test
    void theCacheOfAGameServesNoHttp() {
        noClasses()
                .that()
                .resideInAnyPackage(ours("cache"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.eclipse.jetty..", "io.javalin..")
                .check(PRODUCT);
    }

    @Test
    void aGameNeedsNoLibraryOfTheService() {
        noClasses()
                .that()
                .resideInAnyPackage(ours("worker schemas state space"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.apache.kafka.streams..",
                        "org.rocksdb..",
                        "java.sql..",
                        "org.eclipse.jetty..",
                        "io.javalin..")
                .check(PRODUCT);
    }

    @Test
    void aGameNeedsMicrometerOnlyIfItAsksForIt() {
        noClasses()
                .that()
                .resideInAnyPackage(ours("worker cache schemas"))
                .and()
                .resideOutsideOfPackage("dev.meshkeep.worker.micrometer")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.micrometer..", "dev.meshkeep.worker.micrometer")
                .check(PRODUCT);
    }

    private static ArchRule isPure(String name) {
        return noClasses()
                .that()
                .resideInAPackage(name + "..")
                .should()
                .accessTargetWhere(describe(
                        "it does I/O, reads a clock, runs a thread or draws lots", ArchitectureTest::hasEffect));
    }

    private static String[] ours(String names) {
        return Arrays.stream(names.split(" "))
                .map(name -> "dev.meshkeep." + name + "..")
                .toArray(String[]::new);
    }

    static final class Impure {
        Object everything(Path file, Runnable work) throws IOException {
            new Thread(work).start();
            return Arrays.asList(
                    Files.size(file), System.nanoTime(), Instant.now(), CompletableFuture.runAsync(work), new Random());
        }

        private Impure() {}
    }
}
