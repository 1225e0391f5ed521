package dev.meshkeep.server.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ReferenceTest {
    private static final Path PAGE = Path.of("../docs/settings.md");
    private static final String HEAD = "| Key | Value | Default | Meaning |\n|---|---|---|---|\n";

    @Test
    void theSettingsPageEndsWithEveryKeyAsItIs() throws IOException {
        String page = Files.readString(PAGE);
        String wanted = page.substring(0, page.indexOf(HEAD))
                + HEAD
                + Keys.all().stream().map(ReferenceTest::row).collect(Collectors.joining());
        if (Boolean.getBoolean("updateDocs")) Files.writeString(PAGE, wanted);
        assertThat(PAGE)
                .as(
                        "update it with: mvn -pl server -am test -Dtest=ReferenceTest -Dsurefire.failIfNoSpecifiedTests=false -DupdateDocs")
                .hasContent(wanted);
    }

    private static String row(Setting<?> key) {
        return "| `%s` | %s | %s | %s%s |\n"
                .formatted(
                        key.name(),
                        key.kind().label().replace("|", ", "),
                        key.fallback(),
                        key.description(),
                        key.isSecret() ? " A secret." : "");
    }
}
