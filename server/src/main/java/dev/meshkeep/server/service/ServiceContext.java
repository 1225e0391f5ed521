package dev.meshkeep.server.service;

import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.topics.Survey;
import dev.meshkeep.server.data.HeldFolder;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Objects;

/**
 * What is there before the service's parts start.
 *
 * @param url where other instances reach this one
 */
record ServiceContext(
        HeldFolder folder, MeshConfig config, Survey topics, URI url, Credentials credentials, Clocks clocks) {
    /**
     * The folder for RocksDB. It is named for the id of the entities topic, so that state from another cluster, or from
     * before Kafka's data was lost, is never taken for this world's.
     */
    Path stateFolder() throws IOException {
        String topicId = Objects.requireNonNull(
                        topics.found().get(config.topics().entities()))
                .topicId()
                .toString();
        return folder.subfolder(folder.paths().state().resolve(topicId));
    }
}
