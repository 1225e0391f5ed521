package dev.meshkeep.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class ProcessesTest {
    @Test
    void postgresWantsItsPasswordAndKeepsItsDataOverARestart() throws Exception {
        try (PostgresServer postgres = PostgresServer.start(Map.of())) {
            String url = postgres.createDatabase();
            try (Connection connection = DriverManager.getConnection(url)) {
                connection.createStatement().execute("create table kept as select 1");
            }
            assertThatThrownBy(() -> DriverManager.getConnection(url + "x")).hasMessageContaining("password");
            postgres.stop();
            assertThatThrownBy(() -> DriverManager.getConnection(url)).isInstanceOf(SQLException.class);
            postgres.restart();
            try (Connection connection = DriverManager.getConnection(url)) {
                assertThat(connection
                                .createStatement()
                                .executeQuery("select * from kept")
                                .next())
                        .isTrue();
            }
        }
    }

    @Test
    void aPausedChildAndADatabaseEndWhenTheirParentIsKilled() throws Exception {
        try (ChildJvm parent = ChildJvm.start(ChildJvm.command(List.of(), Parent.class))) {
            BufferedReader lines = parent.process().inputReader(UTF_8);
            List<Integer> ports = List.of(Integer.parseInt(lines.readLine()), Integer.parseInt(lines.readLine()));
            assertThat(ports).noneMatch(Loopback::isFree);
            parent.kill();
            await().atMost(Duration.ofSeconds(60)).until(() -> ports.stream().allMatch(Loopback::isFree));
        }
    }

    static final class Parent {
        private Parent() {}

        public static void main(String[] arguments) throws Exception {
            ChildJvm child = ChildJvm.start(ChildJvm.command(List.of(), Child.class));
            String port = child.process().inputReader(UTF_8).readLine();
            child.pause();
            System.out.println(port);
            System.out.println(PostgresServer.shared().port());
            new CountDownLatch(1).await();
        }
    }

    static final class Child {
        private Child() {}

        public static void main(String[] arguments) throws Exception {
            try (ServerSocket socket = new ServerSocket(Loopback.freePort(), 1, InetAddress.getLoopbackAddress())) {
                System.out.println(socket.getLocalPort());
                new CountDownLatch(1).await();
            }
        }
    }
}
