package dev.meshkeep.checkpoint.postgres;

import dev.meshkeep.checkpoint.LiveMesh;
import dev.meshkeep.checkpoint.query.WorldReaderContract;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.checkpoint.service.StoreService;
import dev.meshkeep.embedded.PostgresServer;

class PostgresReaderTest extends WorldReaderContract {
    @Override
    protected WorldReader open(LiveMesh mesh, StoreService storeService) {
        Database database = mesh.own(new Database(
                PostgresServer.shared().createDatabase(), mesh.config().topics()));
        mesh.own(Projection.start(database, mesh.config()));
        return new PostgresReader(mesh.own(new Freshness(database, mesh.config(), mesh.requester())));
    }
}
