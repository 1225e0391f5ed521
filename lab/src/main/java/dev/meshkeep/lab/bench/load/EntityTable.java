package dev.meshkeep.lab.bench.load;

import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Nebula's table, tuned, and one connection's writes to it. Each write commits by itself, with fsync. A move goes to a narrow table of
 * its own, and a reader would take the pose that was saved later.
 */
public final class EntityTable implements AutoCloseable {
    /** One save. Its state is null if only the pose changed. */
    public record Row(
            String key, String container, float x, @Nullable ByteBuffer state) {}

    private static final int ROWS_PER_INSERT = 5_000;
    private static final List<String> POSE =
            List.of("pos_x", "pos_y", "pos_z", "rot_x", "rot_y", "rot_z", "rot_w", "vel_x", "vel_y", "vel_z");
    private static final String WHOLE = "entity_key, epoch, %s, container_id, state".formatted(pose("%s"));
    private static final String STAMP =
            "epoch = s.epoch, version = e.version + 1, saved_at = %d, ".formatted(System.currentTimeMillis());
    private static final String SET_POSE = STAMP + pose("%1$s = s.%1$s");
    private static final String SET_WHOLE =
            SET_POSE + ", saved_by = 'bench', container_id = s.container_id, state = s.state";
    private static final String POSE_ARRAYS = "?::text[], ?::int8[], " + pose("?::real[]");
    private static final String ARRAYS = POSE_ARRAYS + ", ?::text[], ?::bytea[]";
    private static final String UPDATE =
            "update %s e set %s from unnest(%s) s(%s) where e.entity_key = s.entity_key and e.epoch <= s.epoch";

    private final Connection connection;
    private final PreparedStatement insert;
    private final PreparedStatement update;
    private final PreparedStatement updatePose;
    private final PreparedStatement upsertOne;

    public EntityTable(String url) throws SQLException {
        connection = DriverManager.getConnection(url);
        insert = connection.prepareStatement(
                "insert into entity (%s) select * from unnest(%s)".formatted(WHOLE, ARRAYS));
        update = connection.prepareStatement(UPDATE.formatted("entity", SET_WHOLE, ARRAYS, WHOLE));
        updatePose = connection.prepareStatement(
                UPDATE.formatted("pose", SET_POSE, POSE_ARRAYS, "entity_key, epoch, " + pose("%s")));
        upsertOne = connection.prepareStatement(
                "insert into entity as e (%s) values (?, 1, %s, ?, ?) on conflict (entity_key) do update set %s where e.epoch <= excluded.epoch"
                        .formatted(WHOLE, pose("?"), SET_WHOLE.replace("= s.", "= excluded.")));
    }

    /** Creates the tables with a world in them. */
    public void create(Traffic traffic, byte[][] states) throws SQLException {
        createEntityTable();
        List<Row> rows = new ArrayList<>();
        for (int number = 0; number < states.length; number++) {
            rows.add(new Row(Traffic.keyOf(number), traffic.containerOf(number), 0, ByteBuffer.wrap(states[number])));
            if (rows.size() == ROWS_PER_INSERT || number == states.length - 1) {
                run(insert, rows, true);
                rows.clear();
            }
        }
        execute(
                "create table pose with (fillfactor = 70) as select epoch, version, saved_at, %s, entity_key from entity"
                        .formatted(pose("%s")));
        execute("alter table pose add primary key (entity_key)");
        execute("vacuum analyze");
    }

    /** The spare room in each page keeps updates off the indexes. States stay in their rows, which is faster than TOAST. */
    private void createEntityTable() throws SQLException {
        execute("""
                create table entity (
                  epoch int8 not null, version int8 not null default 1, saved_at int8 not null default 0,
                  scene_id int8 not null default 0, prefab_id int4 not null default 0, %s,
                  server_driven bool not null default false, owned bool not null default false,
                  entity_key text collate "C" primary key, prefab_name text not null default 'mob',
                  name text not null default '', saved_by text not null default '', part_id text not null default '',
                  scope_key text collate "C" not null default '', container_id text collate "C" not null,
                  carrier_key text collate "C" not null default '', state bytea
                ) with (fillfactor = 70, toast_tuple_target = 8160);
                alter table entity alter state set storage plain;
                create index on entity (container_id);
                create index on entity (carrier_key);
                create index on entity (scope_key)""".formatted(pose("%s real not null")));
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    public long number(String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            row.next();
            return row.getLong(1);
        }
    }

    /** Saves a batch in one transaction, under the epoch rule. */
    public void update(List<Row> rows) throws SQLException {
        Map<Boolean, List<Row>> whole = rows.stream().collect(Collectors.partitioningBy(row -> row.state != null));
        connection.setAutoCommit(false);
        run(update, Objects.requireNonNull(whole.get(true)), true);
        run(updatePose, Objects.requireNonNull(whole.get(false)), false);
        connection.commit();
    }

    /** Nebula's own way: one conditional upsert of the whole record. */
    public void upsert(Row row) throws SQLException {
        upsertOne.setString(1, row.key);
        for (int i = 0; i < POSE.size(); i++) upsertOne.setFloat(2 + i, row.x);
        upsertOne.setString(2 + POSE.size(), row.container);
        upsertOne.setBytes(3 + POSE.size(), Objects.requireNonNull(row.state).array());
        upsertOne.executeUpdate();
    }

    private static void run(PreparedStatement statement, List<Row> rows, boolean whole) throws SQLException {
        if (rows.isEmpty()) return;
        long[] epochs = new long[rows.size()];
        Arrays.fill(epochs, 1);
        float[] xs = new float[rows.size()];
        for (int i = 0; i < xs.length; i++) xs[i] = rows.get(i).x;
        statement.setObject(1, rows.stream().map(Row::key).toArray(String[]::new));
        statement.setObject(2, epochs);
        for (int i = 0; i < POSE.size(); i++) statement.setObject(3 + i, xs);
        if (whole) {
            statement.setObject(
                    3 + POSE.size(), rows.stream().map(Row::container).toArray(String[]::new));
            statement.setObject(
                    4 + POSE.size(),
                    rows.stream()
                            .map(row -> Objects.requireNonNull(row.state).array())
                            .toArray(byte[][]::new));
        }
        statement.executeUpdate();
    }

    private static String pose(String format) {
        return POSE.stream().map(format::formatted).collect(Collectors.joining(", "));
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
