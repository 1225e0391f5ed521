package dev.meshkeep.ops.doctor;

import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.wire.RegistryUnavailableException;
import dev.meshkeep.schemas.wire.SchemaRegistry;
import dev.meshkeep.schemas.wire.Wire;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;

/** Checks the schema registry and the database. */
final class OtherChecks {
    private static final String ABOUT_DATABASE = "select current_setting('server_version'), pg_is_in_recovery(),"
            + " has_database_privilege(current_database(), 'CREATE'), current_setting('server_encoding')";

    private OtherChecks() {}

    static Finding registry(SchemaRegistry registry, Topics topics) {
        try {
            List<String> missing = Wire.subjects(topics).entrySet().stream()
                    .filter(subject ->
                            registry.find(subject.getKey(), subject.getValue()).isEmpty())
                    .map(subject -> subject.getKey())
                    .toList();
            if (missing.isEmpty()) {
                return Finding.ok("registry", "it has every schema");
            }
            return registry.registersAutomatically()
                    ? Finding.ok("registry", "it answers; start will register %d schemas".formatted(missing.size()))
                    : Finding.problem(
                            "registry",
                            "it lacks %s; `meshkeep schemas DIR` writes the files to register"
                                    .formatted(String.join(", ", missing)));
        } catch (RegistryUnavailableException e) {
            return Finding.problem("registry", String.valueOf(e.getMessage()));
        }
    }

    static Finding database(String url) {
        Properties timeouts = new Properties();
        timeouts.setProperty("loginTimeout", "10");
        try (Connection connection = DriverManager.getConnection(url, timeouts);
                Statement statement = connection.createStatement();
                ResultSet about = statement.executeQuery(ABOUT_DATABASE)) {
            about.next();
            if (about.getBoolean(2)) {
                return Finding.problem("database", "it is a read-only standby");
            }
            if (!about.getString(4).equals("UTF8")) {
                return Finding.problem(
                        "database", "its encoding is %s, and keys need UTF8".formatted(about.getString(4)));
            }
            return about.getBoolean(3)
                    ? Finding.ok("database", "PostgreSQL " + about.getString(1))
                    : Finding.warning("database", "this user may not create a schema, which a first start does");
        } catch (SQLException e) {
            // The driver quotes a URL that it cannot parse.
            return Finding.problem("database", String.valueOf(e.getMessage()).replaceAll("jdbc:\\S+", "(the URL)"));
        }
    }
}
