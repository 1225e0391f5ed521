package dev.meshkeep.server.data;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.history.replay.Erasures;
import dev.meshkeep.server.http.AuditEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditFileTest {
    private static final String KEY = "Zo\u00eb: \"on the way to\" town";
    private static final Erasures ERASED = new Erasures(Map.of(Erasures.hashOf(KEY), 5L));

    @TempDir
    Path data;

    private static AuditEntry entry(long atMs, String detail) {
        return new AuditEntry(atMs, "ada", "127.0.0.1", "POST /api/tools/edit", detail, 200);
    }

    private static List<String> details(HeldFolder folder, int limit) {
        return AuditFile.newest(folder.paths(), limit).stream()
                .map(line -> line.replaceFirst(".*\"detail\":\"(.*)\",\"status.*", "$1"))
                .toList();
    }

    @Test
    void noEntryIsDroppedWhenFilesFillUpOrTheOldestIsMovedAway() throws IOException {
        try (HeldFolder folder = HeldFolder.take(data)) {
            AuditFile trail = new AuditFile(folder, 1);
            List.of("a", "b", "c", "d").forEach(detail -> trail.append(entry(1, detail)));
            assertThat(details(folder, 9)).containsExactly("d", "c", "b", "a");
            assertThat(details(folder, 2)).containsExactly("d", "c");

            Files.delete(data.resolve("audit.jsonl.1"));
            trail.append(entry(1, "e"));
            assertThat(details(folder, 9)).containsExactly("e", "d", "c", "b");
        }
    }

    @Test
    void anErasedKeyLeavesEveryEarlierEntryAndAllElseStays() throws IOException {
        try (HeldFolder folder = HeldFolder.take(data)) {
            AuditFile trail = new AuditFile(folder, 200);
            List<String> forms =
                    List.of("%s", "%s, forced: ticket 7", "entity '%s' to 1970-01-01T00:00:00Z", "gift to %s");
            forms.forEach(form -> trail.append(entry(5, form.formatted(KEY))));
            trail.append(entry(5, "bob: ticket 8"));
            trail.append(entry(6, KEY));

            trail.erase(ERASED);

            List<String> details = details(folder, 9);
            assertThat(details.get(0)).as("its successor").contains("town");
            assertThat(details.get(1)).isEqualTo("bob: ticket 8");
            assertThat(details.subList(2, details.size()))
                    .containsExactlyInAnyOrderElementsOf(forms.stream()
                            .map(form -> form.formatted(ErasedKeys.nameOf(KEY)))
                            .toList());
        }
    }

    @Test
    void anEntryBehindALineThatWasCutShortIsErasedToo() throws IOException {
        try (HeldFolder folder = HeldFolder.take(data)) {
            AuditFile trail = new AuditFile(folder);
            trail.append(entry(1, "bob"));
            Files.writeString(folder.paths().auditTrail(), "{\"format\":1,\"a", APPEND);
            trail.append(entry(1, KEY));

            trail.erase(ERASED);

            assertThat(folder.paths().auditTrail())
                    .content()
                    .contains("bob", Erasures.hashOf(KEY))
                    .doesNotContain("town");
        }
    }
}
