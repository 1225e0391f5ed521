package dev.meshkeep.checkpoint.service;

import dev.meshkeep.checkpoint.query.LocalPartitions;
import dev.meshkeep.checkpoint.query.Peers;
import dev.meshkeep.checkpoint.query.RocksReader;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.wire.Framing;
import dev.meshkeep.schemas.wire.Wire;

/** The store, for a process that runs no part of it: every read goes to the instance that has the partition. */
public final class RemoteStore implements AutoCloseable {
    private final Requester requester;
    private final StoreDirectory directory;
    private final RocksReader reader;

    /** @param peerToken a token with which this process may read from those instances */
    public RemoteStore(MeshConfig config, String peerToken) {
        Framing<EntityRecord> framing = Wire.of(config).entities();
        requester = Requester.open(config);
        directory = new StoreDirectory(config);
        Peers peers = new Peers(directory::ownerOf, peerToken, framing);
        reader = new RocksReader(requester, new LocalPartitions(framing), peers, StoreService.READ_TIMEOUT);
    }

    public RocksReader reader() {
        return reader;
    }

    public Requester requester() {
        return requester;
    }

    @Override
    public void close() {
        requester.close();
        directory.close();
    }
}
