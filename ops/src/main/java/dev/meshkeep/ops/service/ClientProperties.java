package dev.meshkeep.ops.service;

import dev.meshkeep.ops.data.HeldFolder;
import dev.meshkeep.schemas.MeshConfig;
import java.io.IOException;
import java.net.URI;
import java.util.TreeMap;

/** The file that is all a worker or a Kafka tool needs. */
final class ClientProperties {
    private ClientProperties() {}

    static MeshConfig write(HeldFolder folder, MeshConfig service, URI url, String workerToken) throws IOException {
        MeshConfig client = service.with("meshkeep.url", url.toString()).with("meshkeep.token", workerToken);
        StringBuilder text = new StringBuilder("# Written by meshkeep at each start. It holds secrets.\n");
        // Properties.store would escape every ':' and '=', which tools that are not in Java take literally.
        new TreeMap<>(client.settings())
                .forEach((key, value) ->
                        text.append(key + "=" + value.replace("\\", "\\\\").replace("\n", "\\n") + "\n"));
        folder.write(folder.paths().clientProperties(), text.toString());
        return client;
    }
}
