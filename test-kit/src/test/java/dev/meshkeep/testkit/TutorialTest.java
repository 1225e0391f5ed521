package dev.meshkeep.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class TutorialTest {
    private static final Pattern BLOCK = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);

    @Test
    void thePageShowsExactlyTheCodeThatIsCompiledAndRunHere() throws IOException {
        List<String> shown = BLOCK.matcher(Files.readString(Path.of("../docs/tutorial.md")))
                .results()
                .map(block -> block.group(1))
                .toList();

        List<String> compiled = new ArrayList<>();
        for (String name : List.of("Crate", "Player", "Game", "GameTest", "Main")) {
            compiled.add(Files.readString(Path.of("src/test/java/tutorial", name + ".java")));
        }
        assertThat(shown).isEqualTo(compiled);
    }
}
