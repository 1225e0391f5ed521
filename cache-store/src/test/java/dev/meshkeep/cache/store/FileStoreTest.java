package dev.meshkeep.cache.store;

import static dev.meshkeep.cache.Samples.bytes;
import static dev.meshkeep.cache.Samples.files;
import static dev.meshkeep.cache.Samples.flipStoredBit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.meshkeep.embedded.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileStoreTest extends StoreContract {
    @TempDir
    Path temp;

    Path folder() {
        return temp.resolve("cache");
    }

    @Override
    ObjectStore emptyStore() {
        return ObjectStore.files(folder());
    }

    @Override
    ObjectStore sameStoreAgain() {
        return emptyStore();
    }

    /** Stores its standard input. */
    static final class Uploader {
        public static void main(String[] arguments) throws IOException {
            ObjectStore.files(Path.of(arguments[0])).create(KEY, Checksum.of(new byte[1]), System.in, 0);
        }
    }

    @Test
    void aKilledUploadLeavesNoObjectAndIsTidiedLater() throws Exception {
        try (ChildJvm child = ChildJvm.start(ChildJvm.command(List.of(), Uploader.class, folder().toString()))) {
            child.process().getOutputStream().write(bytes(500_000, 1));
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> files(folder(), "uploads").size() == 1);
        }
        assertThat(read(KEY.text())).isNull();

        host.sweep();
        Path upload = files(folder(), "uploads").get(0);
        Files.setLastModifiedTime(upload, FileTime.from(Instant.now().minus(Duration.ofHours(2))));
        host.sweep();

        assertThat(upload).doesNotExist();
    }

    @Test
    void damageAnywhereInAFileIsRepairedByAPut() throws IOException {
        put("a", bytes(100, 1));
        // The magic, the version, the size, the checksum, the key, its padding and the object itself.
        for (int position : new int[] {0, 3, 11, 20, 44, 45, -1}) {
            flipStoredBit(folder(), position);
            assertThat(put("a", bytes(100, 1))).as("byte %d", position).isTrue();
            assertThat(read("a")).isEqualTo(bytes(100, 1));
        }
    }

    @Test
    void aDiskThatIsDownToItsReserveTakesNoMoreButIsStillRead() throws IOException {
        put("a", bytes(10, 1));
        store = ObjectStore.files(folder(), Long.MAX_VALUE);
        limit(1000, 10_000, Duration.ZERO);

        assertThatThrownBy(() -> put("b", bytes(10, 2))).hasMessageContaining("MiB free");
        assertThat(read("a")).isEqualTo(bytes(10, 1));
    }

    @Test
    void aTruncatedFileIsAMiss() throws IOException {
        for (int length : new int[] {0, 100, 300}) {
            assertThat(put("a", bytes(100, 1))).isTrue();
            Path file = files(folder(), "objects").get(0);
            Files.write(file, Arrays.copyOf(Files.readAllBytes(file), length));

            assertThat(read("a")).isNull();
            assertThat(file).doesNotExist();
        }
    }

    @Test
    void theFolderMayVanishWhileItIsInUse() throws IOException {
        put("a", bytes(10, 1));
        Files.move(folder(), temp.resolve("gone"));

        assertThat(read("a")).isNull();
        assertThat(put("a", bytes(10, 1))).isTrue();
    }

    @Test
    void clearingLeavesOtherFilesInTheFolderAlone() throws IOException {
        put("a", bytes(10, 1));
        Path notes = Files.writeString(folder().resolve("notes.txt"), "mine");
        Path outside =
                Files.writeString(Files.createDirectory(temp.resolve("saves")).resolve("save"), "mine");
        Files.createSymbolicLink(files(folder(), "objects").get(0).resolveSibling("link"), outside.getParent());

        host.clear();

        assertThat(notes).hasContent("mine");
        assertThat(outside).hasContent("mine");
    }

    @Test
    void fileNamesMeanTheSameOnEveryFileSystem() throws IOException {
        put("Aux:B.", bytes(10, 1));

        assertThat(files(folder(), "objects").get(0).getFileName().toString()).matches("[0-9a-f]{64}");
    }
}
