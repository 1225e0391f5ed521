package dev.meshkeep.checkpoint.query;

import dev.meshkeep.checkpoint.LiveMesh;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.checkpoint.read.WorldReaderContract;
import dev.meshkeep.checkpoint.topology.CheckpointService;

class RocksReaderTest extends WorldReaderContract {
    @Override
    protected WorldReader open(LiveMesh mesh, CheckpointService topology) {
        return topology.reader();
    }
}
