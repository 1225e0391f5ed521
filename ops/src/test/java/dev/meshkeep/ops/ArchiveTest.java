package dev.meshkeep.ops;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchiveTest {
    private static final Path ROOT = Path.of("..");

    @Test
    void itHasEveryFileThatItsDocumentsLinkTo() throws IOException {
        List<PathMatcher> shipped = groupsOf("<include>(.*)</include>", Path.of("src/dist/assembly.xml"))
                .map(glob -> ROOT.getFileSystem().getPathMatcher("glob:../" + glob))
                .toList();
        List<Path> pages = new ArrayList<>(List.of(ROOT.resolve("README.md"), ROOT.resolve("CHANGELOG.md")));
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"));
                Stream<Path> examples = Files.list(ROOT.resolve("examples"))) {
            Stream.concat(docs, examples.map(example -> example.resolve("README.md")))
                    .filter(file -> file.toString().endsWith(".md") && Files.exists(file))
                    .forEach(pages::add);
        }

        for (Path page : pages) {
            assertThat(groupsOf("]\\(([\\w./-]+)[#)]", page)
                            .map(link -> page.resolveSibling(link).normalize()))
                    .as("the links of %s", page)
                    .allMatch(Files::exists, "exist")
                    .map(target -> Files.isDirectory(target) ? target.resolve("any") : target)
                    .allMatch(target -> shipped.stream().anyMatch(glob -> glob.matches(target)), "are shipped");
        }
    }

    private static Stream<String> groupsOf(String pattern, Path file) throws IOException {
        return Pattern.compile(pattern)
                .matcher(Files.readString(file))
                .results()
                .map(match -> match.group(1));
    }
}
