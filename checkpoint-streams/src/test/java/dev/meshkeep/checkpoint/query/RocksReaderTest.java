package dev.meshkeep.checkpoint.query;

import dev.meshkeep.checkpoint.LiveMesh;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.checkpoint.service.StoreService;

class RocksReaderTest extends WorldReaderContract {
    @Override
    protected WorldReader open(LiveMesh mesh, StoreService storeService) {
        return storeService.reader();
    }
}
