package dev.meshkeep.ops.cli;

import dev.meshkeep.client.BearerToken;
import dev.meshkeep.server.data.DataFolder;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.server.http.Tokens;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options by which a command finds a running service, as a mixin. */
public final class ServiceOptions {
    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "The service's address (or MESHKEEP_URL). Its token is read from MESHKEEP_TOKEN.")
    private @Nullable String url;

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "The data folder of a service on this machine (or MESHKEEP_DATA; default: "
                    + DataFolder.DEFAULT + ").")
    private @Nullable Path data;

    public ServiceClient client() {
        return new ServiceClient(url(), token());
    }

    public DataFolder folder() {
        String named = environment("MESHKEEP_DATA");
        return new DataFolder(data != null ? data : Path.of(named != null ? named : DataFolder.DEFAULT));
    }

    /** The service's address, without a slash at its end. */
    public URI url() {
        String given = givenUrl();
        String address = given != null
                ? given
                : read(
                        folder().url(),
                        "no service runs on %s; start one, or pass --data or --url".formatted(folder().root()));
        URI uri = URI.create((address.contains("://") ? address : "http://" + address).replaceAll("/+$", ""));
        if (uri.getHost() == null || !uri.getScheme().matches("https?")) {
            throw new UserError("'%s' is not an address such as http://127.0.0.1:7080".formatted(address));
        }
        return uri;
    }

    public String token() {
        String given = environment("MESHKEEP_TOKEN");
        if (given != null) {
            // The service's own variable may list several tokens, and name them.
            return BearerToken.checked("MESHKEEP_TOKEN", Tokens.secretOf(given.split(",", -1)[0].strip()));
        }
        // The token of a folder that merely happens to be here is not for whatever address was typed.
        if (givenUrl() != null && data == null) {
            throw new UserError("set MESHKEEP_TOKEN to the token of the service at " + url());
        }
        return read(folder().token(), "%s holds no token; set MESHKEEP_TOKEN".formatted(folder().root()));
    }

    /** Whether an address was given, or the data folder has one at which a service answers. */
    public boolean findsService() {
        if (givenUrl() != null) return true;
        try {
            return new ServiceClient(url(), "").get("/healthz").has("ok");
        } catch (UserError notRunning) {
            return false;
        }
    }

    private @Nullable String givenUrl() {
        return url != null || data != null ? url : environment("MESHKEEP_URL");
    }

    private static @Nullable String environment(String name) {
        String value = System.getenv(name);
        return value == null || value.isBlank() ? null : value.strip();
    }

    private static String read(Path file, String ifAbsent) {
        if (Files.notExists(file)) {
            throw new UserError(ifAbsent);
        }
        try {
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
