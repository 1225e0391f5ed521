package dev.meshkeep.lab.bench.reads;

import dev.meshkeep.lab.bench.load.EntityTable;
import dev.meshkeep.lab.bench.load.Traffic;
import dev.meshkeep.lab.bench.load.TunedPostgres;
import dev.meshkeep.schemas.event.Motion;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A world in an analysed table that is clustered by container, and a backend that reads what a game needs of each row. */
final class PostgresReads implements AutoCloseable {
    private static final String SELECT =
            "select entity_key, container_id, state, epoch, version, pos_x, pos_y, pos_z, rot_x, rot_y, rot_z, rot_w,"
                    + " vel_x, vel_y, vel_z from entity where ";

    private record Found(String key, String container, ByteBuffer state, long epoch, long version, Motion motion) {}

    private final Connection connection;
    private final PreparedStatement byContainer;
    private final PreparedStatement byKey;

    PostgresReads(String url, Traffic traffic) throws SQLException {
        try (EntityTable table = new EntityTable(url)) {
            table.create(traffic, traffic.states());
        }
        TunedPostgres.query(url, "cluster entity using entity_container_id_idx");
        TunedPostgres.query(url, "vacuum analyze entity");
        connection = DriverManager.getConnection(url);
        byContainer = connection.prepareStatement(SELECT + "container_id = any(?)");
        byKey = connection.prepareStatement(SELECT + "entity_key = ?");
    }

    int inContainers(List<String> ids) {
        return read(byContainer, ids.toArray(String[]::new)).size();
    }

    int withKey(String key) {
        return read(byKey, key).size();
    }

    private static List<Found> read(PreparedStatement query, Object parameter) {
        List<Found> found = new ArrayList<>();
        try {
            query.setObject(1, parameter);
            try (ResultSet row = query.executeQuery()) {
                while (row.next()) {
                    Motion motion = new Motion();
                    for (int field = 0; field < 10; field++) motion.put(field, row.getFloat(6 + field));
                    found.add(new Found(
                            row.getString(1),
                            row.getString(2),
                            ByteBuffer.wrap(row.getBytes(3)),
                            row.getLong(4),
                            row.getLong(5),
                            motion));
                }
            }
        } catch (SQLException e) {
            throw TunedPostgres.failure(e);
        }
        return found;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
