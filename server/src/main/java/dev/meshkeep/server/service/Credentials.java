package dev.meshkeep.server.service;

import dev.meshkeep.server.data.HeldFolder;
import dev.meshkeep.server.http.Role;
import dev.meshkeep.server.http.Tokens;
import dev.meshkeep.server.settings.Keys;
import dev.meshkeep.server.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The service's HTTP tokens: those of the settings, or else generated ones. */
final class Credentials {
    private final Tokens tokens;
    private final String admin;
    private final String worker;

    private Credentials(List<String> admin, List<String> worker, List<String> send, List<String> read) {
        this.tokens = new Tokens(Map.of(Role.ADMIN, admin, Role.WORKER, worker, Role.SEND, send, Role.READ, read));
        this.admin = Tokens.secretOf(admin.get(0));
        this.worker = Tokens.secretOf(worker.get(0));
    }

    static Credentials of(Settings settings, HeldFolder folder) throws IOException {
        return new Credentials(
                orGenerated(
                        settings.find(Keys.TOKEN).orElse(List.of()),
                        folder,
                        folder.paths().token()),
                orGenerated(
                        settings.find(Keys.WORKER_TOKEN).orElse(List.of()),
                        folder,
                        folder.paths().workerToken()),
                settings.find(Keys.SEND_TOKEN).orElse(List.of()),
                settings.find(Keys.READ_TOKEN).orElse(List.of()));
    }

    Tokens tokens() {
        return tokens;
    }

    String admin() {
        return admin;
    }

    String worker() {
        return worker;
    }

    private static List<String> orGenerated(List<String> configured, HeldFolder folder, Path file) throws IOException {
        if (configured.isEmpty()) {
            return List.of(folder.secret(file));
        }
        // A token that was replaced must not come back with a later start.
        Files.deleteIfExists(file);
        return configured;
    }
}
