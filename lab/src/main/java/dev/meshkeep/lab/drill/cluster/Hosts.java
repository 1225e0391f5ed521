package dev.meshkeep.lab.drill.cluster;

import dev.meshkeep.embedded.Loopback;
import java.util.List;

/** Where the drill's processes run. */
interface Hosts extends AutoCloseable {
    /** All on this machine's loopback, where no two can be parted. */
    Hosts LOOPBACK = new Hosts() {
        @Override
        public String add(List<String> processes) {
            return Loopback.HOST;
        }

        @Override
        public void setPartitioned(String process, String other, boolean apart) {
            throw new IllegalStateException("loopback cannot be partitioned");
        }

        @Override
        public void close() {}
    };

    /** Has the rig launch the processes of these names on one new host, and gives its address. */
    String add(List<String> processes);

    /** Drops every packet between the hosts of two processes, without a word to either; or ends that. */
    void setPartitioned(String process, String other, boolean apart);

    @Override
    void close();
}
