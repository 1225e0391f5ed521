package dev.meshkeep.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaFieldAccess;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The worker's core is layers of parts, each of which is given what it uses. */
class WorkerLayersTest {
    private static final String CORE = "dev.meshkeep.worker.internal";

    /** From the bottom up. The core's own package is above them all. */
    private static final List<String> LAYERS =
            List.of("game", "log", "roster", "saving", "watching", "containers", "placing", "ownership", "messaging");

    private static final JavaClasses WORKER = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.meshkeep.worker");

    @Test
    void aLayerUsesOnlyThoseBelowIt() {
        for (int i = 0; i < LAYERS.size(); i++) {
            Stream<String> above = LAYERS.stream().skip(i + 1L).map(layer -> CORE + "." + layer);
            noClasses()
                    .that()
                    .resideInAPackage(CORE + "." + LAYERS.get(i))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(Stream.concat(above, Stream.of(CORE)).toArray(String[]::new))
                    .check(WORKER);
        }
    }

    @Test
    void noPackagesDependOnEachOther() {
        slices().matching("dev.meshkeep.(**)").should().beFreeOfCycles().check(WORKER);
    }

    @Test
    void oneClassWritesEachField() {
        assertThat(WORKER.stream().flatMap(type -> type.getFieldAccessesFromSelf().stream()))
                .filteredOn(access -> access.getAccessType() == JavaFieldAccess.AccessType.SET)
                .isNotEmpty()
                .allMatch(access -> outermost(access.getOriginOwner()).equals(outermost(access.getTargetOwner())));
    }

    private static JavaClass outermost(JavaClass type) {
        return type.getEnclosingClass().map(WorkerLayersTest::outermost).orElse(type);
    }
}
